import sys
import unittest

sys.path.insert(0, "src")
from tally import parse_amount, split


class Amounts(unittest.TestCase):
    def test_cents(self):
        self.assertEqual([parse_amount(text) for text in ["12.5", "3", "0.07"]], [1250, 300, 7])

    def test_refusals(self):
        for text in ["ten", "-1", "1.234"]:
            self.assertRaises(ValueError, parse_amount, text)


class Splits(unittest.TestCase):
    def test_odd_cents(self):
        self.assertEqual(split(1000, 3), [334, 333, 333])


if __name__ == "__main__":
    unittest.main()
