title: "Homework 4: word mastermind"
points: 15
problems:
  - adt.yaml
  - common_letters.yaml
  - word_master.yaml
  - subsets.yaml
  - compatible.yaml
  - deductions.yaml
  - abstraction.yaml
  - game.yaml
  - extension.yaml

due: 2014-07-09 23:59
timezone: America/Los_Angeles
late: flag
renamed: note
header:
  cost: note
  fields:
    Name: '^\W*name[ \t]*:[ \t]*(\S.*)'
    Login: '^\W*login[ \t]*:[ \t]*(\S.*)'

# Q2 to Q6 run on the student's own words and helpers. The reference's would break right work,
# since students give num_common_letters its arguments in either order.
follow_through: false

# The starter sifts the whole word list while it loads, and some versions do so letter by letter.
limits: {load_steps: 20000000}
