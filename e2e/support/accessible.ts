import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

/** What is inside a frame is the user's own page. */
export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page })
    // Every rule runs, but no time goes into describing what passed.
    .options({ resultTypes: ["violations"] })
    .setLegacyMode()
    .exclude("iframe")
    .analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}
