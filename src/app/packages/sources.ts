import type { PackageSources } from "../../packages/api";
import { ALLOWED, CHOSEN } from "./registry";

export const packageSources: PackageSources = {
  get npm() {
    return localStorage.getItem(CHOSEN) ?? true;
  },
  ask: async (address, signal) =>
    localStorage.getItem(ALLOWED) === address ||
    (await import("./registry-question")).askAbout(address, signal),
};
