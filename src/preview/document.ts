import type { Launch } from "./app";
import { scriptUrl } from "./data-url";
import support from "./guest/main.ts?preview";

const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval' blob: data:",
  "style-src 'unsafe-inline' blob: data:",
  ...["img", "font", "media", "connect", "worker"].map((kind) => `${kind}-src blob: data:`),
  "form-action 'none'",
  "base-uri 'none'",
].join("; ");

export const PREAMBLE = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">`;

/** One HTML file that needs no other. Its script writes the page in its own place. */
export async function documentFor(launch: Launch): Promise<string> {
  // With no "<" in it, no text can end the element.
  const json = JSON.stringify(launch).replaceAll("<", "\\u003c");
  return `${PREAMBLE}<script type="application/json">${json}</script><script src="${await scriptUrl(support)}"></script>`;
}
