import type { WebContainerProcess } from "@webcontainer/api";
import * as z from "zod";
import { untilAborted } from "../../base/abort";
import { countDown } from "../../base/countdown";
import { Failure } from "../../base/failure";
import { Listeners } from "../../base/listeners";
import { MEGABYTE } from "../../workspace/files";
import type { Instance } from "./instance";
import {
  type FromSupervisor,
  MESSAGE_PREFIX,
  SUPERVISOR_FILE,
  type ToSupervisor,
} from "./protocol";

const MAX_LINE_LENGTH = 32 * MEGABYTE;
const START_MS = 20_000;

// Generated code can replace the supervisor, so what it says is checked.
const messageSchema: z.ZodType<FromSupervisor> = z.discriminatedUnion("type", [
  z.object({ type: z.literal(["ready", "killed"]) }),
  z.object({ type: z.literal("output"), stream: z.enum(["stdout", "stderr"]), text: z.string() }),
  z.object({
    type: z.literal("host_call"),
    id: z.number(),
    name: z.string().max(256),
    json: z.string().optional(),
  }),
  z.object({ type: z.literal("exit"), exitCode: z.int() }),
  z.object({
    type: z.literal("scanned"),
    files: z.array(
      z.tuple([
        z.string(),
        z.union([
          z.object({ hash: z.string(), size: z.number().min(0) }),
          z.object({ problem: z.string().max(100) }),
          z.null(),
        ]),
      ]),
    ),
  }),
]);

/** The page's end of `guest/supervisor.ts`. */
export class Supervisor {
  readonly onMessage = new Listeners<FromSupervisor>();
  /** Aborts when the supervisor exits or the instance is reset. */
  readonly dead: AbortSignal;
  readonly #input: WritableStreamDefaultWriter<string>;
  /** What it printed besides messages, which explains a crash. */
  #noise = "";

  static async start(
    instance: Instance,
    cwd: string,
    env: Record<string, string>,
  ): Promise<Supervisor> {
    const spawning = instance.container.spawn("node", [`../${SUPERVISOR_FILE}`], { cwd, env });
    const supervisor = new Supervisor(await instance.guard(spawning), instance.gone);
    await supervisor.next("ready", START_MS).catch((error: unknown) => {
      supervisor.kill();
      throw error;
    });
    return supervisor;
  }

  private constructor(
    private readonly process: WebContainerProcess,
    gone: AbortSignal,
  ) {
    const exited = new AbortController();
    this.dead = AbortSignal.any([exited.signal, gone]);
    this.#input = process.input.getWriter();
    process.exit.then(() => exited.abort(this.#failure("ended")));
    this.#read();
  }

  send(message: ToSupervisor): void {
    const bytes = new TextEncoder().encode(JSON.stringify(message));
    if (!this.dead.aborted) this.#input.write(`${z.util.uint8ArrayToBase64(bytes)}\n`);
  }

  /** The next message of this type. */
  async next<Type extends FromSupervisor["type"]>(
    type: Type,
    withinMs: number,
  ): Promise<FromSupervisor & { type: Type }> {
    const { promise, resolve, reject } = Promise.withResolvers<FromSupervisor & { type: Type }>();
    const unsubscribe = this.onMessage.add(
      (message) => message.type === type && resolve(message as FromSupervisor & { type: Type }),
    );
    const cancel = countDown(withinMs, () => reject(this.#failure("did not answer")));
    return untilAborted(promise, this.dead).finally(() => {
      unsubscribe();
      cancel();
    });
  }

  kill(): void {
    if (!this.dead.aborted) this.process.kill();
  }

  #failure(what: string): Failure {
    return new Failure(
      "sandbox_crashed",
      `The process that runs code in WebContainer ${what}. ${this.#noise}`.trim(),
    );
  }

  async #read(): Promise<void> {
    let unread = "";
    await readOutput(this.process, (text) => {
      unread = unread.length > MAX_LINE_LENGTH ? text : unread + text;
      if (!text.includes("\n")) return;
      const lines = unread.split(/\r?\n/);
      unread = lines.pop() ?? "";
      for (const line of lines.filter((each) => each.trim() !== "")) {
        const message = decode(line);
        if (message) this.onMessage.emit(message);
        else this.#noise = `${this.#noise}\n${line}`.slice(-500);
      }
    });
  }
}

/** The stream never closes, so this never resolves. */
export async function readOutput(
  { output }: WebContainerProcess,
  onText: (text: string) => void,
): Promise<void> {
  const reader = output.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) onText(next.value);
}

function decode(line: string): FromSupervisor | undefined {
  if (!line.startsWith(MESSAGE_PREFIX)) return undefined;
  try {
    const bytes = z.util.base64ToUint8Array(line.slice(MESSAGE_PREFIX.length).trim());
    return messageSchema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}
