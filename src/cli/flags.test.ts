import { afterEach, expect, test, vi } from "vitest";
import { PROFILES } from "../models/profiles";
import { playgroundOptions } from "./flags";

afterEach(() => vi.unstubAllEnvs());

test("a provider that needs a key is refused without one", () => {
  const flags = { "base-url": PROFILES.find(({ keysURL }) => keysURL).baseURL, model: "m" };
  vi.stubEnv("FUMEHOOD_API_KEY", " ");
  expect(() => playgroundOptions(flags)).toThrow(/needs a key.*FUMEHOOD_API_KEY/);
  vi.stubEnv("FUMEHOOD_API_KEY", "made-up\n");
  expect(playgroundOptions(flags).model.apiKey).toBe("made-up");
});
