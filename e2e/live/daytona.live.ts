// This creates machines at Daytona, which cost money. Those that a test leaves are deleted once they stop.
import { testContract } from "../support/contract";
import { signedIn } from "../support/daytona/fixture";
import { test as base, expect } from "../support/sandbox";

const { DAYTONA_API_KEY: apiKey, DAYTONA_API_URL: baseURL } = process.env;

const test = signedIn(base.extend({ account: { apiKey, baseURL } }));
test.skip(!apiKey, "Set DAYTONA_API_KEY.");

testContract({ provider: "daytona" }, test);

test("every assumption about Daytona holds", async ({ library }) => {
  const results = await library.evaluate(() =>
    Array.fromAsync(fumehood.daytona().check(new AbortController().signal)),
  );
  expect(results.filter(({ problem }) => problem)).toEqual([]);
});
