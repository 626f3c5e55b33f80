// A document as Markdown. What is not the document's own words is in square brackets.

export interface DocumentText {
  text: string;
  /** Where each page or slide starts, such as "page 3". A Word file has none. */
  places: { name: string; line: number }[];
  /** Pages whose text is missing or unsure, as on a scan. */
  unread: number[];
  hasWords: boolean;
  isPdf: boolean;
}

const MAX_LENGTH = 20_000_000;

/** Puts each part that has a name under a heading. */
export function joinParts(
  parts: { name?: string; text: string }[],
): Pick<DocumentText, "text" | "places"> {
  const places: DocumentText["places"] = [];
  let line = 1;
  const texts = parts.map(({ name, text }) => {
    if (name) places.push({ name: name.toLowerCase(), line });
    const whole = (name ? `# ${name}\n${text}` : text).replace(/\r\n?/g, "\n").trimEnd();
    line += whole.split("\n").length + 1;
    return whole;
  });
  const text = texts.join("\n\n");
  if (text.length > MAX_LENGTH)
    throw new Error(`It has over ${MAX_LENGTH / 1e6} million characters. Split it.`);
  return { text, places };
}

export function tableText(rows: string[][]): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const line = (cell: (column: number) => string): string =>
    `| ${Array.from({ length: width }, (_, column) => cell(column)).join(" | ")} |`;
  const lines = rows.map((row) =>
    line((column) => (row[column] ?? "").replaceAll("|", "\\|").replace(/\n+/g, "<br>")),
  );
  lines.splice(
    1,
    0,
    line(() => "---"),
  );
  return lines.join("\n");
}
