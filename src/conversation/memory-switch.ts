import type { Journal } from "../loop/journal";

export function setMemory(journal: Journal, on: boolean): void {
  if (journal.state.usesMemory !== on) journal.appendQuietly("user", { type: "memory_set", on });
}
