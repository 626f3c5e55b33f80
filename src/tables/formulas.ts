// A spreadsheet runs a CSV cell that starts with one of these. Text that already has the guarding
// apostrophe gets one more, so that reading can always take one away.
const FORMULA = /^'*[=+\-@\t\r]/;
const SIGNED_NUMBER = /^[+-]\d[\d.,]*(e[+-]?\d+)?$/i;

export const escapeFormula = (text: string): string =>
  FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text;

/** Exports also write `="00123"`, so that a spreadsheet keeps the zeros. */
export function unescapeFormula(text: string): string {
  if (text[0] === "=") return text.replace(/^="([^"]*)"$/, "$1");
  return text[0] === "'" && FORMULA.test(text) ? text.slice(1) : text;
}
