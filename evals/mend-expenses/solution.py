import runpy
import sys
from pathlib import Path

ADD_ROW = """text = row["amount"].strip().replace("$", "").replace(",", "")
        if not row["id"] or row["id"] in seen or text in ("", "n/a"):
            continue
        seen.add(row["id"])
        team = row["team"].strip().lower()
        amount = float("-" + text[1:-1] if text.startswith("(") else text)
        totals[team] = totals.get(team, 0) + amount"""

path = Path("totals.py")
text = path.read_text()
for old, new in [
    ("totals = {}", "totals, seen = {}, set()"),
    ('totals[row["team"]] = totals.get(row["team"], 0) + float(row["amount"])', ADD_ROW),
    (
        "sorted(totals.items())",
        '(team, f"{totals[team]:.2f}") for team in sorted(totals, key=totals.get, reverse=True)',
    ),
]:
    text = text.replace(old, new)
path.write_text(text)

sys.argv = ["totals.py", "expenses.csv", "totals.csv"]
runpy.run_path("totals.py");
