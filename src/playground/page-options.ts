import { requirePage } from "../base/platform";
import { IN_TAB } from "../models/browser/source";
import type { PlaygroundOptions } from "./api";

/** Refuses what needs a browser when the playground opens, and not in the middle of a turn. */
export function refusePageOptions(options: PlaygroundOptions): void {
  if (options.storageKey)
    requirePage("storageKey", "Leave it out, and keep conversations with export() or backup().");
  if (options.searchByMeaning)
    requirePage("searchByMeaning", "Leave it out, and memory is searched by keywords.");
  if (options.sandboxes?.some(({ name }) => name === "webcontainer"))
    requirePage("webcontainer()", "Use quickjs().");
  if (options.model.baseURL === IN_TAB) requirePage("browserModel()", "Use a model server.");
}
