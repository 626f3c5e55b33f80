import * as z from "zod";
import { untilAborted } from "../../base/abort";
import { countDown } from "../../base/countdown";
import { Failure, messageOf } from "../../base/failure";
import { Listeners } from "../../base/listeners";
import { Queue } from "../../base/queue";
import { MEGABYTE } from "../../workspace/files";
import { type Machine, type MachineProcess, textFile } from "./machine";
import {
  type FromSupervisor,
  letterPath,
  MAIL_FOLDER,
  MESSAGE_PREFIX,
  SETUP_VARIABLE,
  type Setup,
  type ToSupervisor,
} from "./protocol";

const MAX_LINE_LENGTH = 32 * MEGABYTE;
const START_MS = 20_000;

// Generated code can replace the supervisor, so what it says is checked.
const leftBehind = z.boolean().optional();
const messageSchema: z.ZodType<FromSupervisor> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("killed"), leftBehind }),
  z.object({ type: z.literal("output"), stream: z.enum(["stdout", "stderr"]), text: z.string() }),
  z.object({
    type: z.literal("host_call"),
    id: z.number(),
    name: z.string().max(256),
    json: z.string().optional(),
  }),
  z.object({ type: z.literal("exit"), exitCode: z.int(), leftBehind }),
  z.object({
    type: z.literal("scanned"),
    files: z.array(
      z.tuple([
        z.string(),
        z.union([
          z.object({ hash: z.string(), size: z.number().min(0), unseen: z.boolean().optional() }),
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
  /** Aborts when the supervisor exits or the machine is reset. */
  readonly dead: AbortSignal;
  readonly #exited = new AbortController();
  readonly #box = `${MAIL_FOLDER}/${crypto.randomUUID().slice(0, 8)}`;
  /** What waits while a letter is being written goes into the next one. */
  readonly #unsent: ToSupervisor[] = [];
  readonly #letters = new Queue();
  #sent = 0;
  #process: MachineProcess | undefined;
  #unread = "";
  /** What it printed besides messages, which explains a crash. */
  #noise = "";

  static async start(
    machine: Machine,
    cwd: string,
    env: Record<string, string>,
  ): Promise<Supervisor> {
    const supervisor = new Supervisor(machine);
    await Promise.all([supervisor.next("ready", START_MS), supervisor.#spawn(cwd, env)]).catch(
      (error: unknown) => {
        supervisor.#process?.kill();
        throw error;
      },
    );
    return supervisor;
  }

  private constructor(private readonly machine: Machine) {
    this.dead = AbortSignal.any([this.#exited.signal, machine.gone]);
  }

  send(message: ToSupervisor): void {
    this.#unsent.push(message);
    this.#letters
      .run(async () => {
        if (this.#unsent.length === 0 || this.dead.aborted) return;
        const text = JSON.stringify(this.#unsent.splice(0));
        const letter = textFile(letterPath(this.#box, ++this.#sent), text);
        await this.machine.guard(this.machine.files.write([letter]));
      })
      .catch((error: unknown) => this.machine.reset(messageOf(error)));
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

  /** Ends it, with all that it started. Rejects if it outlasts the wait. */
  async kill(): Promise<void> {
    if (this.dead.aborted || !this.#process) return;
    this.#process.kill();
    const deadline = AbortSignal.timeout(this.machine.kind.killMs);
    await untilAborted(this.machine.whileAlive(this.#process.exit), deadline);
  }

  async #spawn(cwd: string, env: Record<string, string>): Promise<void> {
    const { shell, hasGroups, unsaved } = this.machine.kind;
    const setup: Setup = { shell, hasGroups, unsaved, box: this.#box };
    const spawning = this.machine.spawn(
      { type: "supervisor" },
      {
        cwd,
        env: { ...env, [SETUP_VARIABLE]: JSON.stringify(setup) },
        onOutput: (text) => this.#read(text),
      },
    );
    this.#process = await this.machine.guard(spawning);
    this.#process.exit.then(() => this.#exited.abort(this.#failure("ended")));
  }

  #failure(what: string): Failure {
    return new Failure(
      "sandbox_crashed",
      `The process that runs code in this ${this.machine.kind.noun} ${what}. ${this.#noise}`.trim(),
    );
  }

  #read(text: string): void {
    this.#unread = this.#unread.length > MAX_LINE_LENGTH ? text : this.#unread + text;
    if (!text.includes("\n")) return;
    const lines = this.#unread.split(/\r?\n/);
    this.#unread = lines.pop() ?? "";
    for (const line of lines.filter((each) => each.trim() !== "")) {
      const message = decode(line);
      if (message) this.onMessage.emit(message);
      else this.#noise = `${this.#noise}\n${line}`.slice(-500);
    }
  }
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
