import { MAX_TIMEOUT_MS } from "../../../base/abort";
import type { ChildCalls, ChildRequest } from "../child-calls";
import type { Handlers } from "../system-calls";
import { Child, type Parent, type RunChild } from "./child";
import { asText, GuestError } from "./guest-error";
import type { HostCalls } from "./host-calls";
import type { Run } from "./run";

const MAX_CHILDREN = 1000;

interface Owner extends Omit<Parent, "hold"> {
  hostCalls: HostCalls;
  runChild?: RunChild;
  /** Has the guest stand still until the work is done. Throws before it starts if that cannot be. */
  suspend(work: () => Promise<unknown>): void;
}

function asRequest(value: unknown): ChildRequest {
  const { words, cwd, env, stdio, timeoutMs, maxBytes } = Object(value);
  const mode = (index: number) =>
    (["pipe", "inherit"] as const).find((name) => name === stdio?.[index]) ?? "ignore";
  return {
    words: [words].flat().map(asText),
    cwd: asText(cwd),
    env: Object.fromEntries(
      Object.entries(Object(env)).map(([name, text]) => [name, asText(text)]),
    ),
    stdio: [mode(0), mode(1), mode(2)],
    timeoutMs: Math.min(Number(timeoutMs), MAX_TIMEOUT_MS),
    maxBytes: Number(maxBytes),
  };
}

const asInput = (value: unknown) =>
  value instanceof Uint8Array ? (value as Uint8Array<ArrayBuffer>) : null;

/** One process's side of `child_process`. */
export function childCalls(run: Run, owner: Owner) {
  const children = new Map<unknown, Child>();
  let heldBytes = 0;

  function hold(bytes: number): void {
    heldBytes += bytes;
    if (heldBytes > run.job.limits.memoryBytes) run.exceed("piped");
  }

  function start(request: unknown, id: number, isAwaited: boolean): Child {
    const { runChild } = owner;
    if (!runChild) throw new GuestError("Child processes are nested too deep.", { code: "EAGAIN" });
    if (children.size >= MAX_CHILDREN)
      throw new GuestError(`At most ${MAX_CHILDREN} children can run at once.`, { code: "EAGAIN" });
    const child = new Child(asRequest(request), { ...owner, hold }, (command) =>
      runChild(command, isAwaited),
    );
    children.set(id, child);
    return child;
  }

  // A child's object may be restored in another worker, and must not find a new child there.
  const newId = () => crypto.getRandomValues(new Uint32Array(1))[0] ?? 0;

  function childOf(id: unknown): Child {
    const child = children.get(id);
    if (child) return child;
    throw new GuestError("There is no such child process.", { code: "ESRCH" });
  }

  const handlers: Handlers<ChildCalls> = {
    startChild(request) {
      const id = newId();
      start(request, id, false);
      return id;
    },
    runChild(request, input) {
      const id = newId();
      owner.suspend(() => {
        const child = start(request, id, true);
        child.write(asInput(input));
        child.write(null);
        return child.ended;
      });
      return id;
    },
    writeChild: (id, input) => children.get(id)?.write(asInput(input)),
    killChild: (id) => children.get(id)?.kill(),
    watchChild: (id) => owner.hostCalls.replyWhen(childOf(id).news()),
    readChild: (id, stream) => childOf(id).read(stream === "stderr" ? stream : "stdout"),
    childState(id) {
      const { state } = childOf(id);
      if (state.hasEnded) children.delete(id);
      return state;
    },
  };

  /** No child outlives its parent. */
  async function killAll(): Promise<void> {
    for (const child of children.values()) child.kill();
    for (const child of children.values()) await child.ended;
  }

  return { handlers, killAll };
}
