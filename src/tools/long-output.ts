/** Keeps both ends of `text`, and says how to read the middle. */
export function cutMiddle(text: string, maxLength: number, savedAs: string): string {
  const half = Math.floor(maxLength / 2);
  // Whole lines if one ends nearby, and whole characters at least.
  const headEnd = text.lastIndexOf("\n", half - 1) + 1;
  const tailStart = text.indexOf("\n", text.length - half) + 1;
  const head = text.slice(0, headEnd > half / 2 ? headEnd : characterStart(text, half));
  const nearTail = tailStart > 0 && tailStart < text.length - half / 2;
  const tail = text.slice(nearTail ? tailStart : characterStart(text, text.length - half));

  const lines = head.split(/\r\n?|\n/);
  const column = (lines.at(-1)?.length ?? 0) + 1;
  const rest = { path: savedAs, offset: lines.length, ...(column > 1 && { column }) };
  const cut = text.length - head.length - tail.length;
  return `${head}\n[${cut} characters cut. To read them, call read_file with ${JSON.stringify(rest)}, or search_files on that path.]\n${tail}`;
}

/** Steps back from between the halves of a surrogate pair or a CRLF. */
export function characterStart(text: string, index: number): number {
  const inside = (text.codePointAt(index - 1) ?? 0) > 0xffff || text.startsWith("\r\n", index - 1);
  return inside ? index - 1 : index;
}
