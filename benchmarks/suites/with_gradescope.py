"""The 60 cases as an instructor would give them to gradescope-utils. Arguments: HAND_IN RESULT."""

import sys
import unittest

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
from hand_in import CASES, call


class Case(unittest.TestCase):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.case = CASES[number]

    def shortDescription(self) -> str:
        return str(self.case["function"])

    @weight(1)
    def runTest(self) -> None:
        result = call(sys.argv[1], self.case)
        self.assertEqual(result, self.case["expected"])
        self.assertIs(type(result), type(self.case["expected"]))


if __name__ == "__main__":
    with open(sys.argv[2], "w", encoding="utf-8") as stream:
        JSONTestRunner(stream=stream).run(unittest.TestSuite(map(Case, range(len(CASES)))))
