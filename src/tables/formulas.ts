// A spreadsheet takes a CSV cell that starts with one of these signs for a formula. Text that already
// has the guarding apostrophe gets one more, so that reading can always take one away.
const START = /^'*\s*([=+\-@＝＋－＠])(.*)/s;

/** A function, a program (cmd|…!A0), another sheet or file, a cell, or a range of columns or rows. */
const REACHES_OUT =
  /[\p{L}_][\p{L}\d_.]*\s*\(|\|.*!|[\w'\]]![\w$]|\[|(?:^|[-+*/^&=<>,;:(@])\s*\$?(?:[a-z]{1,3}\$?\d+|r\d*c\d*|[a-z]{1,3}:\$?[a-z]{1,3})(?![\p{L}\d])/isu;
const MAX_SEARCHED = 1000;

function needsGuard(text: string): boolean {
  const [, sign, rest = ""] = START.exec(text) ?? [];
  if (!sign) return false;
  if (/[=＝]/.test(sign)) return /[\p{L}\d]/u.test(rest);
  return rest.length > MAX_SEARCHED || REACHES_OUT.test(rest.normalize("NFKC"));
}

export const guarded = (text: string): string => (needsGuard(text) ? `'${text}` : text);

/** Exports also write `="00123"`, so that a spreadsheet keeps the zeros. */
export function unguarded(text: string): string {
  if (text[0] === "=") return text.replace(/^="([^"]*)"$/, "$1");
  return text[0] === "'" && needsGuard(text) ? text.slice(1) : text;
}
