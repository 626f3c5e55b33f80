import { pause, untilAborted } from "../base/abort";
import { codeOf, Failure, messageOf } from "../base/failure";
import type { Action } from "./app";
import type { Project } from "./build/sources";
import { acted, type Reading, reading } from "./messages";
import { openOuterFrame } from "./outer-frame";
import { pictureOf } from "./picture";
import { Preview } from "./preview";
import { describeVisit, type Visit } from "./report";

/** In view, since a browser gives no animation frames to a frame that is hidden or off the screen. */
const UNSEEN =
  "position:fixed;top:0;left:0;width:1024px;height:768px;opacity:0;pointer-events:none;z-index:-1";

const MAX_REDIRECTS = 5;

/** For the browser to end a stuck frame's process. */
const RECOVERY_MS = 500;

interface Options {
  signal: AbortSignal;
  maxLength: number;
  trusted: boolean;
  wantsPicture: boolean;
}

/** Whether a page could spell out data in the name of a host. */
export async function wouldLeak(): Promise<boolean> {
  const container = unseenContainer();
  const { leaks } = await openOuterFrame(container, "").finally(() => container.remove());
  return leaks;
}

function unseenContainer(): HTMLElement {
  const container = Object.assign(document.createElement("div"), { inert: true });
  container.style.cssText = UNSEEN;
  return document.documentElement.appendChild(container);
}

/** Opens a page that no one sees, does the actions and says what happened. */
export async function inspect(
  project: Project,
  path: string,
  actions: readonly Action[],
  options: Options,
): Promise<{
  output: string;
  failed: boolean;
  drawn?: { name: string; bytes: Uint8Array<ArrayBuffer> };
}> {
  let result = await visit(project, path, actions, options);
  if (result.isStuck) {
    await pause(RECOVERY_MS, options.signal);
    result = await visit(project, path, actions, options);
  }
  const bytes = result.picture?.bytes;
  return {
    ...describeVisit(result, options.maxLength),
    drawn: bytes && { name: result.page, bytes },
  };
}

async function visit(
  project: Project,
  path: string,
  actions: readonly Action[],
  { signal, trusted, wantsPicture }: Options,
): Promise<Visit & { isStuck?: boolean }> {
  signal.throwIfAborted();
  const container = unseenContainer();
  const preview = new Preview(container, project, path, { visible: false, trusted });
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
    // What drawing it logs is not the page's doing.
    const { state } = preview;
    const picture = wantsPicture ? await untilAborted(pictureOf(preview), signal) : undefined;
    return { ...state, steps, seen, picture };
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
