// A row is { name, value, unit }, and may have `range` ([lowest, highest]), `baseline` (the row
// that its ratio is to) and `target` ({ atMost, name }).

export const isMissed = ({ value, target }) => target !== undefined && !(value <= target.atMost);

const amount = (value) => value.toFixed(Math.abs(value) < 100 && !Number.isInteger(value) ? 2 : 0);

function cells(row) {
  const { name, value, unit, range, baseline, target } = row;
  return [
    name,
    `${amount(value)} ${unit}`,
    range?.map(amount).join("–") ?? "",
    baseline ? `${amount(value / baseline.value)} × ${baseline.name}` : "",
    target ? `≤ ${amount(target.atMost)} ${unit}${target.name ? ` (${target.name})` : ""}` : "",
    target ? (isMissed(row) ? "MISSED" : "met") : "",
  ];
}

export function formatTable(rows) {
  const lines = [["", "Figure", "Range", "Ratio", "Target", "Result"], ...rows.map(cells)];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  return lines
    .map((line) =>
      line
        .map((cell, column) => cell.padEnd(widths[column]))
        .join("   ")
        .trimEnd(),
    )
    .join("\n");
}
