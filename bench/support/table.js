// A row is { name, value, unit }, and may have `range` ([lowest, highest]), `baseline` (the row
// that its ratio is to), `target` ({ atMost, name }) and `isDetail`, which keeps it out of the docs.

export const isMissed = ({ value, target }) => target !== undefined && !(value <= target.atMost);

function amount(value) {
  const digits = Number.isInteger(value) ? 0 : [100, 10].filter((n) => Math.abs(value) < n).length;
  return value.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}

function cells(row) {
  const { name, value, unit, range, baseline, target } = row;
  const withUnit = (value) => `${amount(value)} ${unit}`.trim();
  return [
    name[0].toUpperCase() + name.slice(1),
    withUnit(value),
    range && range[0] !== range[1] ? range.map(amount).join("–") : "",
    baseline ? `${amount(value / baseline.value)} × ${baseline.name}` : "",
    target ? `≤ ${withUnit(target.atMost)}${target.name ? ` (${target.name})` : ""}` : "",
    target ? (isMissed(row) ? "**missed**" : "met") : "",
  ];
}

/** As Markdown, without the columns that are empty. */
export function formatTable(rows) {
  const body = rows.map(cells);
  const columns = ["", "Figure", "Range", "Ratio", "Target", "Result"]
    .map((heading, at) => [heading, ...body.map((line) => line[at])])
    .filter((column) => column.slice(1).some(Boolean))
    .map(([heading, ...rest]) => {
      const width = Math.max(heading.length, ...rest.map(({ length }) => length));
      return [heading, "-".repeat(width), ...rest].map((cell) => cell.padEnd(width));
    });
  return columns[0].map((_, at) => `| ${columns.map((each) => each[at]).join(" | ")} |`).join("\n");
}
