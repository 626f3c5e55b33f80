// The first import of the model's code. It gives that code what it has in QuickJS too.
import { rmSync } from "node:fs";
import { builtinModules, createRequire } from "node:module";
import { resolve } from "node:path";
import type { HostCall, HostReply } from "../../host-calls";
import { CODE_FILE, MAIL_VARIABLE } from "../protocol";
import { Inbox, outbox } from "./mail";

const file = resolve(CODE_FILE);
const requireFromCode = createRequire(file);
rmSync(file, { force: true });

const pending = new Map<number, (reply: HostReply) => void>();
let lastId = 0;

const box = process.env[MAIL_VARIABLE];
const post = outbox<HostCall>(`${box}-call`);

// Watching keeps the process alive, so it lasts only as long as a call is pending.
const replies = new Inbox<HostReply>(`${box}-reply`, (reply) => {
  pending.get(reply.id)?.(reply);
  pending.delete(reply.id);
  if (pending.size === 0) replies.stop();
});

async function callHost(name: string, input: unknown): Promise<unknown> {
  const call = { id: ++lastId, name, json: JSON.stringify(input) };
  const { json, error } = await new Promise<HostReply>((settle) => {
    pending.set(call.id, settle);
    post(call);
    replies.watch();
  });
  if (error !== undefined) throw new Error(error);
  return json === undefined ? undefined : JSON.parse(json);
}

const host = new Proxy(
  {},
  {
    get: (_, name) =>
      typeof name === "symbol" || name === "then"
        ? undefined
        : (input: unknown) => callHost(name, input),
  },
);
Object.assign(globalThis, {
  host,
  require: requireFromCode,
  __dirname: process.cwd(),
  __filename: file,
});

// Small models often forget the import. Packages take a global `module` as a sign of CommonJS.
for (const name of builtinModules.filter(
  (each) => /^[a-z]+$/.test(each) && each !== "module" && !(each in globalThis),
)) {
  Object.defineProperty(globalThis, name, {
    configurable: true,
    get: () => requireFromCode(name),
    set: (value: unknown) =>
      void Object.defineProperty(globalThis, name, { value, writable: true }),
  });
}
