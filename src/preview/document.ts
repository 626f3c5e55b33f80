import type { Launch } from "./app";
import { scriptUrl } from "./data-url";
import support from "./guest/main.ts?preview";
import { PREAMBLE, policyTag } from "./policy";

/** For `guest/seal.ts`. */
const TRUSTED_TYPES = policyTag("require-trusted-types-for 'script'; trusted-types default");

/** One HTML file that needs no other. Its script writes the page in its own place. */
export async function documentFor(launch: Launch): Promise<string> {
  // With no "<" in it, no text can end the element.
  const json = JSON.stringify(launch).replaceAll("<", "\\u003c");
  return `${PREAMBLE}${launch.frame ? TRUSTED_TYPES : ""}<script type="application/json">${json}</script><script src="${await scriptUrl(support)}"></script>`;
}
