// For tests to which a browser adds nothing. They get the built package in this process, and no browser starts.
import { expect } from "@playwright/test";

/** Gives `test` a `library` that acts as the page's does. */
export const inNode = (test) =>
  test.extend({
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    standIn: [({}, use) => use(undefined), { auto: true }],
    // biome-ignore lint/correctness/noEmptyPattern: as above
    library: async ({}, use) => {
      globalThis.fumehood = await import("fumehood");
      await use({
        evaluate: async (work, given) => work(given),
        waitForFunction: (check) => expect.poll(check).toBeTruthy(),
      });
      await globalThis.playground?.close();
      globalThis.playground = undefined;
    },
  });
