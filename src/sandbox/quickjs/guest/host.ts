import { MAX_HOST_CALLS_IN_FLIGHT } from "../../host-calls";
import { call } from "./bridge";
import { runTask } from "./timers";

interface HostCall {
  name: string;
  json: string | null;
  resolve(value: unknown): void;
  fail(message: string, details?: unknown): void;
}

const waiting: HostCall[] = [];
const inFlight = new Map<number, Pick<HostCall, "resolve" | "fail">>();

/** The worker's own work, which takes turns. The first is under way. */
const turns: (Pick<HostCall, "resolve" | "fail"> & { start(): number; id?: number })[] = [];

const functions = {};
let listed: string[] = [];

// An unknown name is called all the same, so that the page can say which exist.
export const host = new Proxy(functions, {
  get(target, name) {
    const isProbe = typeof name === "symbol" || name === "then" || name === "toJSON";
    return isProbe || name in target ? Reflect.get(target, name) : hostFunction(name);
  },
});

/** Restored variables may come from a sandbox that had other host functions. */
export function nameHostFunctions(names: string[]): void {
  if (names.join() === listed.join()) return;
  for (const name of listed) Reflect.deleteProperty(functions, name);
  for (const name of names) Reflect.set(functions, name, hostFunction(name));
  listed = names;
}

/** Leaves the calls of an earlier run pending for good. */
export function abandonHostCalls(): void {
  waiting.length = turns.length = 0;
  inFlight.clear();
}

export const awaitsReply = (): boolean => inFlight.size + turns.length > 0;

/** Settles one call, if a reply has come. */
export function deliverHostReply(): boolean {
  const reply = awaitsReply() ? call("takeHostReply") : undefined;
  if (!reply) return false;
  const hostCall = turns[0]?.id === reply.id ? turns.shift() : inFlight.get(reply.id);
  inFlight.delete(reply.id);
  if (reply.error !== undefined) hostCall?.fail(reply.error);
  else hostCall?.resolve(reply.json === undefined ? undefined : JSON.parse(reply.json));
  startWaitingCalls();
  startTurn();
  return true;
}

/** Runs a task when the worker sends the empty reply that it promised. */
export function onReply(id: number, task: () => void): void {
  inFlight.set(id, { resolve: () => runTask(task), fail() {} });
}

/** Has the worker do what `start` asks for. `finish` takes the reply before the next turn starts. */
export function inTurn<Result>(
  start: () => number,
  finish: (reply: unknown) => Result,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const error = new Error("");
    const fail = (message: string, details?: unknown) =>
      reject(Object.assign(error, details, { message }));
    function take(reply: unknown): void {
      try {
        resolve(finish(reply));
      } catch (error) {
        reject(error);
      }
    }
    turns.push({ start, resolve: take, fail });
    startTurn();
  });
}

function startTurn(): void {
  for (let next = turns[0]; next && next.id === undefined; next = turns[0]) {
    try {
      next.id = next.start();
    } catch (error) {
      turns.shift()?.fail((error as Error).message, error);
    }
  }
}

function hostFunction(name: string) {
  return (input?: unknown): Promise<unknown> =>
    new Promise((resolve, reject) => {
      // Made now, while the stack still leads to the caller.
      const error = new Error("");
      const fail = (message: string) => reject(Object.assign(error, { message }));
      waiting.push({ name, json: JSON.stringify(input) ?? null, resolve, fail });
      startWaitingCalls();
    });
}

function startWaitingCalls(): void {
  while (inFlight.size < MAX_HOST_CALLS_IN_FLIGHT) {
    const next = waiting.shift();
    if (!next) return;
    try {
      inFlight.set(call("callHost", next.name, next.json), next);
    } catch (error) {
      next.fail((error as Error).message);
    }
  }
}
