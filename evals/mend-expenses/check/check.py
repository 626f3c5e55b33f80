import csv
import runpy
import sys
import unittest
from pathlib import Path

NEXT_MONTH = """id,team,item,amount
1,Legal,Advice,"$2,000.10"
2, ops,Van,950
2, ops,Van,950
3,LEGAL ,Advice refunded,"($1,500.00)"
4,Ops,Fuel,n/a
,,Total,"$2,400.10"
"""


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return [",".join(row) for row in csv.reader(file)]


class Totals(unittest.TestCase):
    def test_this_month(self):
        expected = ["team,total", "support,1355.00", "sales,1052.35", "design,504.99"]
        self.assertEqual(rows_of("totals.csv"), expected)

    def test_next_month(self):
        Path("next.csv").write_text(NEXT_MONTH)
        sys.argv = ["totals.py", "next.csv", "next-totals.csv"]
        try:
            runpy.run_path("totals.py", run_name="__main__")
        except SystemExit as ending:
            self.assertFalse(ending.code)
        self.assertEqual(rows_of("next-totals.csv"), ["team,total", "ops,950.00", "legal,500.10"])


def tearDownModule():
    print("checked")
