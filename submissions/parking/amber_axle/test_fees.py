import unittest

import fees


class FeeTest(unittest.TestCase):
    def test_free_half_hour(self):
        self.assertEqual(fees.fee(0), 0)
        self.assertEqual(fees.fee(30), 0)

    def test_hours(self):
        self.assertEqual(fees.fee(120), 4)
        self.assertEqual(fees.fee(121), 6)

    def test_all_day(self):
        self.assertEqual(fees.fee(24 * 60), 12)

    def test_negative(self):
        self.assertRaises(ValueError, fees.fee, -5)


if __name__ == "__main__":
    unittest.main()
