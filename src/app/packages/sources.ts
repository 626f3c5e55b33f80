import type { PackageSources } from "../../packages/api";
import { CHOSEN, isAllowed } from "./registry";

export const packageSources: PackageSources = {
  get npm() {
    return localStorage.getItem(CHOSEN.npm) ?? true;
  },
  get python() {
    return localStorage.getItem(CHOSEN.python) ?? true;
  },
  ask: async (address, signal) =>
    isAllowed(address) || (await import("./registry-question")).askAbout(address, signal),
};
