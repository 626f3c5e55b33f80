import { pause, untilAborted } from "../base/abort";
import { codeOf, Failure, messageOf } from "../base/failure";
import type { Snapshot } from "../workspace/snapshot";
import type { Action } from "./app";
import { acted, type Reading, reading } from "./messages";
import { Preview } from "./preview";
import { describeVisit, type Visit } from "./report";

/** In view, since a browser gives no animation frames to a frame that is hidden or off the screen. */
const UNSEEN =
  "position:fixed;top:0;left:0;width:1024px;height:768px;opacity:0;pointer-events:none;z-index:-1";

const MAX_REDIRECTS = 5;

/** For the browser to end a stuck frame's process. */
const RECOVERY_MS = 500;

/** Opens a page that no one sees, does the actions and says what happened. */
export async function inspect(
  files: Snapshot,
  path: string,
  actions: readonly Action[],
  { signal, maxLength }: { signal: AbortSignal; maxLength: number },
): Promise<{ output: string; failed: boolean }> {
  let result = await visit(files, path, actions, signal);
  if (result.isStuck) {
    await pause(RECOVERY_MS, signal);
    result = await visit(files, path, actions, signal);
  }
  return describeVisit(result, maxLength);
}

async function visit(
  files: Snapshot,
  path: string,
  actions: readonly Action[],
  signal: AbortSignal,
): Promise<Visit & { isStuck?: boolean }> {
  signal.throwIfAborted();
  const container = Object.assign(document.createElement("div"), { inert: true });
  container.style.cssText = UNSEEN;
  document.documentElement.append(container);
  const preview = new Preview(container, files, path, { visible: false });
  // A page has more ways to take the keyboard than its support script covers, so it is given back.
  const giveBack = (event: FocusEvent): void => {
    const [element] = event.composedPath();
    setTimeout(() => {
      if (container.contains(document.activeElement) && element instanceof HTMLElement)
        element.focus();
    });
  };
  document.addEventListener("focusout", giveBack);
  const steps: Visit["steps"] = [];

  async function read(): Promise<Reading> {
    for (let loads = 0; loads < MAX_REDIRECTS; loads++) {
      const reply = await untilAborted(preview.ask({ type: "read" }), signal);
      if (reply !== undefined) return reading.safeParse(reply).data ?? garbled();
    }
    throw new Failure("bad_app", `${preview.state.page} keeps reloading or redirecting.`);
  }

  try {
    let seen = await read();
    for (const action of actions) {
      const reply = await untilAborted(preview.ask({ type: "act", action }), signal);
      const step =
        reply === undefined
          ? { done: true, text: `Began ${JSON.stringify(action)}.` }
          : (acted.safeParse(reply).data ?? garbled());
      steps.push(step);
      seen = await read();
      if (!step.done) break;
    }
    return { ...preview.state, steps, seen };
  } catch (error) {
    signal.throwIfAborted();
    const isStuck = codeOf(error) === "preview_held_up";
    return { ...preview.state, steps, problem: messageOf(error), isStuck };
  } finally {
    document.removeEventListener("focusout", giveBack);
    preview.close();
    container.remove();
  }
}

function garbled(): never {
  throw new Failure("bad_app", "The page gave an answer that could not be read.");
}
