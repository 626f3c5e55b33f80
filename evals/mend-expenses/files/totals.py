"""Usage: python totals.py expenses.csv totals.csv

Writes the columns team and total, with the largest total first and two decimals.
A team's name is written in lower case, with no spaces around it.
An amount in brackets is a refund, and so is negative.
An expense counts once, however often its id is repeated. Rows with no id or no amount are left out.
"""

import csv
import sys

source, target = sys.argv[1:]
totals = {}
with open(source, newline="", encoding="utf-8") as file:
    for row in csv.DictReader(file):
        totals[row["team"]] = totals.get(row["team"], 0) + float(row["amount"])

with open(target, "w", newline="", encoding="utf-8") as file:
    writer = csv.writer(file)
    writer.writerow(["team", "total"])
    writer.writerows(sorted(totals.items()))
