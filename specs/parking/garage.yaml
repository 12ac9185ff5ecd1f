file: garage.py
parts:
  Garage:
    title: The spaces
    points: 6
    suite: garage_checks.py
    withhold: test_garages_are_separate
