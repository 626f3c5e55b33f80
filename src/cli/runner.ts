// `fumehood runner`: goes on with shared turns that nobody is running.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { pause } from "../base/abort";
import { codeOf, messageOf } from "../base/failure";
import {
  type Ask,
  type OpenConversation,
  OpenPlayground,
  type PlaygroundOptions,
} from "../playground";
import { nats } from "../sync";
import type { Sync } from "../sync/api";
import { badUsage, parseFlags, playgroundOptions, wholeNumber, withKeyAdvice } from "./flags";
import { oneLine, report } from "./terminal";

const FLAGS = {
  nats: { type: "string", multiple: true },
  creds: { type: "string" },
  name: { type: "string", default: "The runner" },
  jobs: { type: "string", default: "4" },
  options: { type: "string" },
} as const;

/** A runner with more to do waits longer, so the others take the work first. */
const WAIT_PER_JOB_MS = 300;
const BACK_OFF_MS = { first: 2000, most: 300_000 };

/** The question is in the log, and a person answers it from there. */
const waitForAPerson: Ask = () => new Promise(() => {});

/** Beyond `--jobs`, this many turns may wait for a person. Each keeps its sandbox. */
const MAX_WAITING = 50;

export async function runner(args: string[], signal: AbortSignal): Promise<boolean> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  if (positionals.length > 0 || flags.save)
    throw badUsage("A runner takes no task, and saves nothing.");
  const [most, given] = [wholeNumber("jobs", flags.jobs) ?? 1, playgroundOptions(flags)];
  const sync = syncOf(flags.nats, flags.name, flags.creds);
  const own = await ownOptions(flags.options);
  const permissions = { ...own.permissions, preview: "deny" } as const;
  const options = { ...given, ...own, model: given.model, permissions, sync, runsAgents: true };

  const triggered = new Set<OpenConversation>();
  const playground = await OpenPlayground.start(
    { ...options, onTriggered: (each) => void shareTriggered(each as OpenConversation, triggered) },
    waitForAPerson,
  );
  try {
    await playground.checkServer();
    await playground.storage.sharing()?.checkWritable();
    const jobs = new Map<string, Promise<void>>();
    const opened = new Set<OpenConversation>();
    /** By conversation, for as long as its log has that length. */
    const failures = new Map<string, { length: number; count: number; until: number }>();

    await playground.storage.sharing()?.serve(({ id, title }, length) => {
      const failed = failures.get(id)?.length === length ? failures.get(id) : undefined;
      const waiting = [...opened].filter(({ status }) => status === "waiting").length;
      const atWork = jobs.size - Math.min(waiting, MAX_WAITING);
      if (signal.aborted || jobs.has(id) || atWork >= most || Date.now() < (failed?.until ?? 0))
        return;
      const count = (failed?.count ?? 0) + 1;
      const job = pause(atWork * WAIT_PER_JOB_MS, signal)
        .then(() => takeOver(id, oneLine(title || id), options, signal, opened))
        .catch(
          (error: unknown) => codeOf(error) === "busy" || report(withKeyAdvice(messageOf(error))),
        )
        .then(() => {
          const waitMs = Math.min(BACK_OFF_MS.most, BACK_OFF_MS.first * 2 ** (count - 1));
          failures.set(id, { length, count, until: Date.now() + waitMs });
          jobs.delete(id);
        });
      jobs.set(id, job);
    });
    report(`Ready, on ${sync.servers.join(", ")}.`);
    await new Promise((resolve) =>
      signal.aborted ? resolve(0) : signal.addEventListener("abort", resolve),
    );
    await Promise.all([
      ...jobs.values(),
      ...[...triggered].map((each) => each.together.leave("handed_over")),
    ]);
    return true;
  } finally {
    await playground.close();
  }
}

/** In a playground of its own, so that nothing is left of it afterwards. */
async function takeOver(
  id: string,
  title: string,
  options: PlaygroundOptions,
  signal: AbortSignal,
  opened: Set<OpenConversation>,
) {
  if (signal.aborted) return;
  const standingAgents = options.standingAgents?.map((agent) => ({ ...agent, triggers: [] }));
  const playground = await OpenPlayground.start({ ...options, standingAgents }, waitForAPerson);
  const done = new AbortController();
  try {
    const conversation = await playground.open(id);
    if (conversation.status !== "interrupted") return;
    const { outcome } = await conversation.together.takeOver();
    opened.add(conversation);
    done.signal.addEventListener("abort", () => opened.delete(conversation));
    report(`Took over "${title}".`);
    const leave = (): void => void conversation.together.leave("handed_over");
    if (signal.aborted) leave();
    signal.addEventListener("abort", leave, { signal: done.signal });
    const { status, error } = await outcome;
    const ending = conversation.journal.savedState.turn ? "Left" : `Ended as ${status}:`;
    report(`${ending} "${title}".${error ? ` ${withKeyAdvice(error.message)}` : ""}`);
  } finally {
    done.abort();
    await playground.close();
  }
}

/** Nobody could see it otherwise. */
async function shareTriggered(conversation: OpenConversation, running: Set<OpenConversation>) {
  running.add(conversation);
  conversation.subscribe(({ type }) => type === "turn_end" && running.delete(conversation));
  await conversation
    .share()
    .catch((error: unknown) => report(`A triggered turn was not shared. ${messageOf(error)}`));
}

function syncOf(servers: string[] | undefined, name: string, credsFile?: string): Sync {
  if (!servers) throw badUsage("Name a server, with --nats URL.");
  const {
    FUMEHOOD_NATS_USER: user,
    FUMEHOOD_NATS_PASSWORD: password,
    FUMEHOOD_NATS_TOKEN: token,
  } = process.env;
  try {
    return nats({
      servers,
      name,
      user,
      password,
      token,
      creds: credsFile && readFileSync(credsFile, "utf8"),
    });
  } catch (error) {
    throw badUsage(
      messageOf(error).replace("nats(): `servers`", "--nats").replace("nats(): `name`", "--name"),
    );
  }
}

async function ownOptions(file: string | undefined): Promise<Partial<PlaygroundOptions>> {
  if (file === undefined) return {};
  const { default: options } = await import(/* @vite-ignore */ pathToFileURL(file).href).catch(
    (error: unknown) => {
      throw badUsage(`--options cannot load ${JSON.stringify(file)}: ${messageOf(error)}`);
    },
  );
  if (typeof options === "object" && options !== null) return options;
  throw badUsage("The file of --options must export an object as its default.");
}
