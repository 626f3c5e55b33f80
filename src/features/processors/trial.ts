// What a new version of the agent must do before the user is asked about it.

import { messageOf } from "../../base/failure";
import { forkedJournal } from "../../conversation/branching";
import { type ChildStart, runChild, startChild } from "../../conversation/children";
import type { Turn } from "../../conversation/extension";
import type { NewChild } from "../../conversation/scope";
import { leaveGoal, setMemory } from "../../conversation/state-changes";
import { AGENT } from "../../log/agent-name";
import type { AgentVersion, EventOf, Finding } from "../../log/events";
import { addSpent, NOTHING_SPENT, type Spent } from "../../log/spending";
import { callRecord, callRecords } from "../../log/tool-calls";
import type { EvalsApi, Trial } from "../evals/api";
import { replayWith } from "./inspect";

/** They change nothing. */
const TOOLS = ["list_files", "read_log"];

const MESSAGE = `This is a trial of the new version of you, on a fork. Call ${TOOLS.join(" or ")} once, and then say in one sentence what you found.`;

export type TurnWithEvals = Turn & { evals: EvalsApi };

export interface Tried {
  /** It replayed the log and finished the turn. The cases are for the user to weigh. */
  works: boolean;
  findings: Finding[];
  spent: Spent;
}

export async function tryVersion(
  context: TurnWithEvals,
  request: EventOf<"tool_request">,
  version: AgentVersion,
): Promise<Tried> {
  const findings = [];
  for (const attempt of [replayLog, finishTurn]) {
    const finding = await attempt(context, version, request);
    context.signal.throwIfAborted();
    findings.push(finding);
    if (!finding.passed) return { works: false, findings, spent: NOTHING_SPENT };
  }
  const cases = await runCases(context, version);
  return { works: true, findings: [...findings, ...cases.findings], spent: cases.spent };
}

const finding = (name: string, problem: string | undefined): Finding =>
  problem === undefined ? { name, passed: true } : { name, passed: false, detail: problem };

async function replayLog({ journal, signal }: Turn, version: AgentVersion) {
  const copy = replayWith(journal, version, signal);
  const problem = await copy.read().then(() => undefined, messageOf);
  await copy.close();
  return finding("Replay the log", problem);
}

async function finishTurn(
  context: Turn,
  version: AgentVersion,
  request: EventOf<"tool_request">,
): Promise<Finding> {
  const { journal } = context;
  // After a crash, it is the same one.
  const start =
    callRecord(journal.events, request).child ??
    startChild(context, {
      role: "trial",
      title: "Trial of a new agent",
      request: request.seq,
      at: (journal.state.turn?.seq ?? 2) - 1,
    });
  const { outcome, child } = await runChild(context, start, {
    make: () => fork(context, start, version),
  });
  const own = child?.journal.events.slice(start.at) ?? [];
  const rollback = own.find((event) => event.type === "processor_switched" && event.reason);
  const usedTool = [...callRecords(own).values()].some(
    ({ request, result }) => request.callId && result?.failed === false,
  );
  const problem =
    rollback && "reason" in rollback
      ? rollback.reason
      : outcome.status !== "done"
        ? (outcome.error?.message ?? `The turn ended as "${outcome.status}".`)
        : usedTool
          ? undefined
          : "It ran no call of the model's.";
  return finding("Finish a turn with a tool call", problem);
}

/** From before this turn, so that the model does not take up the proposal again. */
function fork(
  { journal: parent, storage, setup }: Turn,
  { key, at = 1, title }: ChildStart,
  version: AgentVersion,
): NewChild {
  const journal = forkedJournal(parent, at, storage, { id: key, knownUpTo: at });
  const { sandbox = setup.sandbox().name, processors } = journal.state;
  leaveGoal(journal, "ended");
  setMemory(journal, false);
  journal.appendQuietly("harness", { type: "configured", sandbox, allowedTools: TOOLS });
  for (const [name, { running }] of processors.installed)
    if (running) journal.appendQuietly("harness", { type: "processor_switched", name });
  journal.appendQuietly("harness", { type: "placed", placement: "outside" });
  journal.appendQuietly("harness", { type: "processor_installed", name: AGENT, ...version });
  journal.append("harness", { type: "user_message", text: MESSAGE });
  return { journal, listed: { title, hidden: true }, from: { parent: parent.id, at } };
}

/** A case that fails is run with the present version too, to show whether the change is to blame. */
async function runCases(
  context: TurnWithEvals,
  version: AgentVersion,
): Promise<Omit<Tried, "works">> {
  const { evals, journal, signal } = context;
  const cases = (await evals.list()).filter(({ builtIn }) => !builtIn);
  const model = context.model();
  const run = async (ids: string[], { source, prompt }: AgentVersion = {}): Promise<Trial[]> =>
    ids.length === 0
      ? []
      : evals.run({
          cases: ids,
          variants: [{ model, agent: { source, prompt } }],
          verifier: model,
          signal,
        });
  const trials = await run(
    cases.map(({ id }) => id),
    version,
  );
  const failed = trials.filter(({ status }) => status !== "passed");
  const compared = await run(
    failed.map((trial) => trial.case),
    journal.state.processors.agent.running?.version,
  );
  signal.throwIfAborted();

  const findings = cases.map(({ id, name }) => {
    const [trial, present] = [failed, compared].map((some) =>
      some.find((each) => each.case === id),
    );
    const verdict = present?.status === "passed" ? "passes it" : "does not pass it either";
    return finding(
      `Case: ${name}`,
      trial && `The present version ${verdict}. ${trial.reason.slice(0, 500)}`,
    );
  });
  const spent = [...trials, ...compared].flatMap(({ steps, usage, verifierUsage }) => [
    { steps, usage },
    { steps: 0, usage: verifierUsage },
  ]);
  return { findings, spent: spent.reduce(addSpent, NOTHING_SPENT) };
}
