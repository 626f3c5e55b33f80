// One turn in a throwaway playground, and then the verdict in another, which has only the files.
import { messageOf } from "../../base/failure";
import type { AgentOptions, CreateOptions } from "../../conversation/api";
import type { BaseConversation } from "../../conversation/conversation";
import { AGENT } from "../../log/agent-name";
import type { Budget } from "../../log/events";
import { NO_USAGE } from "../../log/events";
import type { ModelOptions } from "../../models/model";
import type { FileMap } from "../../workspace/files";
import { activityOf } from "./activity";
import type { Trial } from "./api";
import { type Case, contentsOf } from "./cases";
import { type Protected, protectCheck } from "./protect-check";

/** Opens a playground that stores nothing. */
export type OpenThrowaway = (options: AgentOptions) => Promise<{
  create(options: CreateOptions): Promise<BaseConversation>;
  close(): Promise<void>;
}>;

export interface TrialContext {
  open: OpenThrowaway;
  worker: AgentOptions;
  verifier: ModelOptions;
  signal: AbortSignal;
}

type Result = Omit<Trial, "case" | "variant" | "repeat">;
type Verdict = Pick<Trial, "status" | "reason"> & Partial<Result>;

const VERIFIER_LIMITS: Budget = { steps: 30, timeMs: 600_000 };

const NOTHING_DONE = {
  steps: 0,
  usage: NO_USAGE,
  verifierUsage: NO_USAGE,
  activity: [],
  changed: [],
  restored: [],
};

/** Never rejects. What it gives after Stop means nothing. */
export async function runTrial(given: Case, context: TrialContext): Promise<Result> {
  if (given.needsPython && !context.worker.python) {
    const reason = "This case needs Python. In a browser, give the playground the python option.";
    return { ...NOTHING_DONE, status: "error", reason };
  }
  let work: Partial<Result> = {};
  const verdict = await inThrowaway(context, context.worker, given.files, async (conversation) => {
    const { journal, files } = conversation;
    const start = files.saved;
    const pictures = Object.entries(given.files).filter(([path]) => given.pictures?.includes(path));
    const { status, error } = await conversation.send(given.message, {
      attachments: Object.fromEntries(pictures),
      signal: context.signal,
    });
    await conversation.releaseSandboxes();
    const { steps, usage } = journal.state.spent;
    const changed = (await start.diff(files.saved)).map(({ path }) => path);
    work = { steps, usage, changed, activity: activityOf(journal.events) };
    context.signal.throwIfAborted();
    const rollback = journal.state.processors.installed.get(AGENT)?.reason;
    if (rollback) throw new Error(`The agent was rolled back. ${rollback}`);
    if (status === "failed" || steps === 0) throw new Error(error?.message);

    const checked = await protectCheck(given, start, files.saved).catch(messageOf);
    if (typeof checked === "string")
      return { status: "failed", reason: `The check's files could not be put back. ${checked}` };
    work.restored = checked.restored;
    return verify(given, checked, context);
  });
  return { ...NOTHING_DONE, ...work, ...verdict };
}

/** A goal whose turn is over as it begins, so all that remains of it is to be verified. */
async function verify(
  { message, checkCommand, rubric }: Case,
  { files, inDoubt }: Protected,
  context: TrialContext,
): Promise<Verdict> {
  const { sandboxes, python } = context.worker;
  const last = await contentsOf(files);
  const options = { model: context.verifier, sandboxes, python, limits: VERIFIER_LIMITS };
  return inThrowaway(context, options, { ...last, ...inDoubt }, async (conversation) => {
    const { journal } = conversation;
    const goal = { objective: message, checkCommand, rubric };
    const edit = await conversation.files.latest.edit(
      Object.fromEntries(Object.keys(inDoubt).map((path) => [path, last[path] ?? null])),
    );
    await journal.write(() => {
      const outcome = { status: "done", text: "", usage: NO_USAGE } as const;
      journal.appendQuietly("harness", { type: "goal_set", goal });
      // The goal sees these changes happen, so it has its verifier read them.
      if (edit) journal.append("code", { type: "files_changed", ...edit.change }, edit.objects);
      journal.appendQuietly("harness", { type: "user_message", text: message });
      journal.appendQuietly("harness", { type: "turn_end", outcome });
    });
    const stop = (): void => void conversation.turns.stop();
    // Otherwise the goal would go on, and mend what was found.
    conversation.subscribe((event) => event.type === "verdict" && stop());
    context.signal.throwIfAborted();
    context.signal.addEventListener("abort", stop);
    const { error, usage } = await conversation
      .resume()
      .finally(() => context.signal.removeEventListener("abort", stop));
    const verdict = journal.state.goal?.verdict;
    if (!verdict) return { status: "error", reason: error?.message ?? "", verifierUsage: usage };
    const status = verdict.passed ? "passed" : "failed";
    return { status, reason: verdict.findings, verifierUsage: usage };
  });
}

async function inThrowaway(
  { open }: TrialContext,
  options: AgentOptions,
  files: FileMap,
  use: (conversation: BaseConversation) => Promise<Verdict>,
): Promise<Verdict> {
  let playground: Awaited<ReturnType<OpenThrowaway>> | undefined;
  try {
    playground = await open(options);
    const conversation = await playground.create({ files, memory: false });
    // Closing alone would keep a remote machine for a reload that cannot come.
    return await use(conversation).finally(() => conversation.releaseSandboxes());
  } catch (error) {
    return { status: "error", reason: messageOf(error) };
  } finally {
    await playground?.close();
  }
}
