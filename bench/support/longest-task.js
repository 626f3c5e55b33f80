import assert from "node:assert/strict";

/** In processor time of the page's thread, so that a busy machine does not count as a frozen page. */
export async function longestTask(page, work) {
  await page.tracing.start({ categories: ["-*", "toplevel", "devtools.timeline"] });
  await page.evaluate(() => console.timeStamp("on the page's thread"));
  await work();
  const { traceEvents } = JSON.parse(new TextDecoder().decode(await page.tracing.stop()));
  const { pid, tid } = traceEvents.find(({ name }) => name === "TimeStamp");
  const tasks = traceEvents.filter((event) => event.pid === pid && event.tid === tid && event.tdur);
  assert.notEqual(tasks.length, 0, "no task was traced");
  return tasks.reduce((longest, { tdur }) => Math.max(longest, tdur), 0) / 1000;
}
