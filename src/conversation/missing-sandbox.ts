import type { Journal } from "../loop/journal";
import type { Setup } from "./setup";

/** An imported log may name a sandbox that this playground lacks. Then the default takes over. */
export function leaveMissingSandbox(journal: Journal, setup: Setup): void {
  const { sandbox, allowedTools } = journal.state;
  if (setup.sandboxes.some(({ name }) => name === sandbox)) return;
  journal.appendQuietly("harness", {
    type: "configured",
    sandbox: setup.sandbox().name,
    ...(allowedTools && { allowedTools }),
  });
}
