title: "15-110 Homework 6"
points: 100
problems: [words.yaml, mastermind.yaml, sudoku.yaml, mystery1.yaml, mystery2.yaml, bonus.yaml]

due: 2010-10-15 22:00
timezone: America/New_York
late: reject
accept: [zip]
archive: Homework6.zip
python: [3, 2]

renamed: 50%
cost: 50%
unchanged: note
blocks: 3
follow_through: true
# Counting words by searching a list is slow but right, so the long texts are given time.
limits: {warn_above: 30}

# The course's "WRITTEN BY (NAME & ANDREW ID): Jane Doe (jdoe)", or one field a line.
# A value such as "your name here" or "____" counts as blank.
header:
  cost: note
  fields:
    name: |-
      (?x: (?: (?: written[ ]by | (?<!file[ ]) \b name | \b author ) [^:\n]* :
             | written[ ]by (?! .* : ) )
        [ \t]* (?! (?: your | name | todo | andrew[ ]?id | x+ ) \b ) ( [^\W\d_] [^(,\n]* ) )
    AndrewID: |-
      (?x: (?: \b andrew [ _]? (?: id )? [ \t]* [:=]
             | (?: (?: written[ ]by | \b name ) [^:\n]* : | written[ ]by (?! .* : ) )
               (?! .* \b your \b ) [^:\n]* \w \.?
               (?: [ \t]* [(\[,;&/] | [ \t-]+ (?= (?-i: [a-z] ) \S* [ \t]* $ ) ) )
        [ \t]* (?! (?: your\w* | andrew[ ]?id | id | here | todo | x+ ) \b ) ( [a-z] \w* ) )
    section: |-
      (?x: \b section \b [ \t]* [:=-]? [ \t"'(]*
        ( [a-z] | [a-z]? \d+ [a-z]? | (?-i: [A-Z]{2} ) ) \b )
