import { afterEach, expect, test, vi } from "vitest";
import { connectionFailure } from "../models/failures";
import { explain } from "../tools/mcp/explain";
import { safariRemedy } from "./loopback";

const APPLE = "Apple Computer, Inc.";

function browse(vendor: string, page: string): void {
  vi.stubGlobal("navigator", { vendor });
  vi.stubGlobal("location", new URL(page));
  vi.stubGlobal("fetch", () => Promise.reject(new TypeError("Load failed")));
}

afterEach(() => vi.unstubAllGlobals());

test.each([
  [APPLE, "https://app.test", "http://localhost:11434/v1", true],
  [APPLE, "https://app.test", "ws://127.0.0.1:8080", true],
  [APPLE, "https://app.test", "https://localhost:11434/v1", false],
  [APPLE, "https://app.test", "http://model.test/v1", false],
  [APPLE, "http://localhost:4173", "http://localhost:11434/v1", false],
  ["Google Inc.", "https://app.test", "http://localhost:11434/v1", false],
])("a browser of %s at %s is barred from %s: %s", (vendor, page, address, isBarred) => {
  browse(vendor, page);
  expect(safariRemedy(new URL(address)) !== undefined).toBe(isBarred);
});

test("a model and an MCP server that Safari bars are not said to be down", async () => {
  browse(APPLE, "https://app.test");
  const url = new URL("http://localhost:11434/v1");
  const remedy =
    "Safari does not let an https page reach http://localhost. Give the server a secure address, or use Chrome, Edge or Firefox on a computer.";
  expect(await connectionFailure(url)).toMatchObject({
    message: `Could not reach localhost:11434. ${remedy}`,
    retry: undefined,
  });
  expect((await explain(new TypeError(), url)).message).toBe(`cannot be reached. ${remedy}`);
});
