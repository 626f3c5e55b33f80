// All of sharing that the first screen has. The rest loads once a server is saved.
import type { Sync } from "../../sync/api";
import { connectionChanges } from "../connections/changes";
import { SERVER } from "./storage-key";

export let sync: Sync | undefined;

export async function updateSync(): Promise<void> {
  const isSaved = SERVER in localStorage || SERVER in sessionStorage;
  const next = isSaved ? (await import("./logins")).currentSync() : undefined;
  if (next === sync) return;
  sync = next;
  connectionChanges.emit();
}
