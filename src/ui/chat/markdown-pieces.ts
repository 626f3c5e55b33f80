const PIECE_LENGTH = 2000;

const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})(.*)/s;
/** Of a link or a footnote, which holds for the whole text. */
const DEFINITION = /^[ \t>*+\d.)-]*\[[^\]]{1,999}\]:/m;
/** After a blank line, it is no part of the list or the code before it. */
const BEGINS_AFRESH = /^(?!(?:[-+*]|\d+[.)])(?:\s|$))\S/;

/**
 * Cuts Markdown into pieces that read the same apart as together, so that a reply which grows is
 * parsed only at its end. Where that is in doubt, the rest is one piece.
 */
export function piecesOf(text: string, length = PIECE_LENGTH): string[] {
  if (text.length <= length || text.includes("\r") || DEFINITION.test(text)) return [text];
  const pieces: string[] = [];
  let [start, at, isAfterBlank] = [0, 0, false];
  let fence: { indent: string; marks: string } | undefined;
  for (const line of text.split("\n")) {
    const isBlank = /^[ \t]*$/.test(line);
    const [, indent = "", marks, rest] = FENCE.exec(line) ?? [];
    if (!fence) {
      // Raw HTML ends by rules of its own.
      if (/^ {0,3}</.test(line)) break;
      if (isAfterBlank && at - start >= length && BEGINS_AFRESH.test(line)) {
        pieces.push(text.slice(start, at));
        start = at;
      }
      if (marks) fence = { indent, marks };
    } else if (!isBlank && !line.startsWith(fence.indent)) break;
    else if (marks?.startsWith(fence.marks) && /^[ \t]*$/.test(rest ?? "")) fence = undefined;
    [at, isAfterBlank] = [at + line.length + 1, isBlank];
  }
  return [...pieces, text.slice(start)];
}
