// Which registry the app uses, and whether the user has agreed to it. No backup carries either.
import type { PackageSources } from "../../packages/api";
import { PREFIX } from "../settings/settings";

export const CHOSEN = `${PREFIX}npm-registry`;
export const ALLOWED = `${PREFIX}npm-allowed`;

export const packageSources: PackageSources = {
  get npm() {
    return localStorage.getItem(CHOSEN) ?? true;
  },
  ask: async (address, signal) =>
    localStorage.getItem(ALLOWED) === address ||
    (await import("./registry-question")).askAbout(address, signal),
};
