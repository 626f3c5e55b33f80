// Every process is one of Daytona's terminals, since those stream, and end with all that they started.
import * as z from "zod";
import { countDown } from "../../base/countdown";
import { Failure } from "../../base/failure";
import type { MachineProcess, Program, SpawnOptions } from "../machine/machine";
import { SUPERVISOR_FILE } from "../machine/protocol";
import type { Toolbox } from "./toolbox";

export const TERMINAL_PREFIX = "fumehood-";

/** What comes before it is the login shell's greeting, prompt and echo. */
const BEGINS = "@fumehood-begins;";
/** The command is in the environment, where it needs no quoting and no line is too long. */
const LAUNCH = ' exec bash -c "$FUMEHOOD_LAUNCH"\n';
const LAUNCHER = `printf '${BEGINS}'; exec bash -c "$FUMEHOOD_COMMAND"`;

const START_MS = 30_000;
const USUAL_SIZE = { cols: 120, rows: 40 };
/** The server closes a socket that sends 64 kB at once. */
const KEYS_AT_ONCE = 16_000;
/** Proxies close a socket that is silent, and a browser cannot ping. */
const KEEP_OPEN_MS = 20_000;

const controlSchema = z.object({ type: z.literal("control"), status: z.string() });
const exitSchema = z.object({ exitCode: z.int() });

interface Connection {
  toolbox: Toolbox;
  gone: AbortSignal;
  onLost(cause: string): void;
}

export async function startProcess(
  { toolbox, gone, onLost }: Connection,
  program: Program,
  { cwd, env, onOutput }: SpawnOptions,
): Promise<MachineProcess> {
  const id = `${TERMINAL_PREFIX}${crypto.randomUUID()}`;
  const command = commandOf(program);
  const socket = await toolbox.openTerminal({
    id,
    cwd,
    envs:
      command === undefined
        ? env
        : { ...env, FUMEHOOD_LAUNCH: LAUNCHER, FUMEHOOD_COMMAND: command },
    ...(program.type === "terminal" ? program.size : USUAL_SIZE),
  });
  socket.binaryType = "arraybuffer";
  const send = (bytes: Uint8Array<ArrayBuffer>): void => {
    if (socket.readyState === WebSocket.OPEN) socket.send(bytes);
  };
  function write(keys: string): void {
    const bytes = new TextEncoder().encode(keys);
    for (let at = 0; at < bytes.length; at += KEYS_AT_ONCE)
      send(bytes.subarray(at, at + KEYS_AT_ONCE));
  }
  const kill = (): void => void toolbox.killTerminal(id).catch(() => {});
  const keepOpen = setInterval(send, KEEP_OPEN_MS, new Uint8Array());
  function abandon(): void {
    kill();
    socket.close();
  }
  if (gone.aborted) abandon();
  gone.addEventListener("abort", abandon);

  const exit = new Promise<number>((resolve) => {
    socket.addEventListener("close", ({ code, reason }) => {
      clearInterval(keepOpen);
      const exitCode = read(exitSchema, reason)?.exitCode ?? (code === 1000 ? 0 : undefined);
      if (exitCode === undefined) onLost("it was stopped or deleted, or the network failed");
      else resolve(exitCode);
      gone.removeEventListener("abort", abandon);
    });
  });

  const decoder = new TextDecoder();
  let greeting = command === undefined ? undefined : "";
  const cancel = countDown(START_MS, abandon);
  await new Promise<void>((started, failed) => {
    function print(text: string): void {
      if (greeting !== undefined) {
        const [before = "", ...after] = (greeting + text).split(BEGINS);
        greeting = after.length > 0 ? undefined : before.slice(-500);
        if (greeting !== undefined) return;
        started();
        onOutput(after.join(BEGINS));
      } else onOutput(text);
    }
    socket.addEventListener("message", ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data !== "string") return print(decoder.decode(data, { stream: true }));
      const control = read(controlSchema, data);
      if (!control) print(data);
      else if (control.status === "error") socket.close();
      else if (control.status === "connected" && command === undefined) started();
      else if (control.status === "connected") write(LAUNCH);
    });
    socket.addEventListener("close", () =>
      failed(
        new Failure(
          "sandbox_crashed",
          `A process did not start on the machine. ${greeting ?? ""}`.trim(),
        ),
      ),
    );
  }).finally(cancel);
  return {
    exit,
    write,
    kill,
    resize: (size) => void toolbox.resizeTerminal(id, size).catch(() => {}),
  };
}

function commandOf(program: Program): string | undefined {
  if (program.type === "supervisor") return `exec node ../${SUPERVISOR_FILE}`;
  return program.type === "job" ? program.command : undefined;
}

function read<Message>(schema: z.ZodType<Message>, text: string): Message | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
