import { readFileSync } from "node:fs";

/** What a click on the button downloads. */
export async function downloadFrom(button) {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}
