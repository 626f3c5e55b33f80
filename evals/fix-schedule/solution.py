from pathlib import Path

path = Path("schedule.py")
text = path.read_text()
for old, new in [
    ("    spans.sort()\n", ""),
    ("in spans:", "in sorted(spans):"),
    ("start < merged", "start <= merged"),
    ("[0], end)", "[0], max(merged[-1][1], end))"),
    ("in merge(meetings):", "in merge([*meetings, (closing, float('inf'))]):"),
    ("> minutes", ">= minutes"),
    ("free_from = end", "free_from = max(free_from, end)"),
]:
    text = text.replace(old, new)
path.write_text(text)
