import { describe, it } from "mocha";

describe("an ES module", () => {
  it("imports mocha", async () => {});
});
