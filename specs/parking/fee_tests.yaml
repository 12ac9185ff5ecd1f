file: test_fees.py
parts:
  fee_tests:
    title: Your tests for fees.py
    points: 8
    tests_for: fees.py
