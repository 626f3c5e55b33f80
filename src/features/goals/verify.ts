// The check command first, and then the rubric, in a conversation that has not heard the worker.

import { createPatch, FILE_HEADERS_ONLY } from "diff";
import * as z from "zod";
import { shortened } from "../../agent/tokens";
import { Failure, messageOf } from "../../base/failure";
import { runChild, startChild, withFreshContext } from "../../conversation/children";
import type { Turn } from "../../conversation/extension";
import type { EventOf } from "../../log/events";
import type { GoalState } from "../../log/goal-state";
import type { SharedBudget } from "../../loop/budget";
import { maxOutputLength } from "../../loop/tools/tool-result";
import { parseJson } from "../../models/loose-json";
import type { ModelOptions } from "../../models/model";
import type { Snapshot } from "../../workspace/snapshot";
import { changedImports, undoingCheckChanges, usersFiles } from "./own-check";
import { MAX_LISTED, touchedByCheck } from "./touched";

type Judgement = Pick<EventOf<"verdict">, "passed" | "findings" | "byRubric">;

const MAX_FINDINGS_LENGTH = 6000;
const MAX_CHANGED_LINES = 1000;
const CHECK_IS_WHOLE =
  "The changes below are to files that the tests import. Changing what is tested is fine. None may weaken what does the testing, such as a function that compares, the cases or the expected values.";

/** One model judges every attempt at a goal, or a lenient one would pass its own work, and win. */
export const judges = new WeakMap<SharedBudget, ModelOptions>();

const answer = z.object({
  pass: z.boolean(),
  findings: z.union([z.string(), z.array(z.string())]).catch(""),
});

/** Appends a verdict. It picks up where a crash left off. */
export async function verify(context: Turn): Promise<void> {
  const { journal, files, sandbox } = context;
  await sandbox.sync();
  const goal = journal.state.goal as GoalState;
  const { checkCommand, rubric } = goal;
  const [checked, since] = [files.latest, journal.length];
  const own = await usersFiles(context, goal);
  const check =
    checkCommand === undefined
      ? undefined
      : (goal.round?.check ?? (await runCheck(context, goal, checkCommand, own)));

  const { imported, inDoubt } = await changedImports(goal, own, checked);
  const judgement: Judgement =
    check && (check.exitCode !== 0 || (rubric === undefined && inDoubt.length === 0))
      ? { passed: check.exitCode === 0, findings: findingsOf(check) }
      : { ...(await judge(context, goal, await patchOf(inDoubt, own, checked))), byRubric: true };
  const named = checkCommand === undefined ? [] : await touchedByCheck(checkCommand, own, checked);
  const ofCheck = [...(check?.restored ?? []), ...named];
  const touched = [...new Set([...ofCheck, ...imported])].slice(0, MAX_LISTED);
  const isOutdated = journal.all
    .slice(since)
    .some(({ type, author }) => type === "files_changed" && author === "user");
  journal.appendQuietly("harness", {
    type: "verdict",
    ...judgement,
    ...(touched.length > 0 && { touched }),
    ...(touched.length > 0 && ofCheck.length === 0 && { mayBeWork: true }),
    ...(isOutdated && { outdated: true }),
  });
  await journal.save();
}

function findingsOf({ exitCode, output, restored }: EventOf<"check_result">): string {
  if (exitCode === 0) return "";
  const how = restored
    ? `Your changes to ${restored.join(", ")} do not count. With the user's own version, the`
    : "The";
  return `${how} check command exited with ${exitCode}.\n${output}`;
}

/**
 * It must pass on the files as they are, and with the user's own version of the check.
 * It has no host tools, and what it writes is dropped.
 */
async function runCheck(
  context: Turn,
  goal: GoalState,
  command: string,
  own: Snapshot,
): Promise<EventOf<"check_result">> {
  const { journal, files, setup, live } = context;
  const report = (
    exitCode: number,
    output: string,
    restored?: string[],
  ): EventOf<"check_result"> => {
    const length = Math.min(MAX_FINDINGS_LENGTH, maxOutputLength(context));
    return journal.appendQuietly("harness", {
      type: "check_result",
      exitCode,
      output: shortened(output.trim(), length),
      ...(restored && { restored }),
    });
  };
  if (goal.round?.checkStarted && setup.sandbox(journal.state.sandbox).network)
    return report(
      137,
      "The check was interrupted. It may have used the network, so it was not run again: outcome unknown.",
    );

  live.begin(journal.appendQuietly("harness", { type: "check_start" }).seq);
  await journal.save();
  const [exitCode, output] = await run(context, command);
  const undo = exitCode === 0 ? await undoingCheckChanges(goal, own, files.latest) : {};
  const restored = Object.keys(undo).slice(0, MAX_LISTED);
  if (restored.length === 0) return report(exitCode, output);
  const again = await files.latest.with(undo).then(
    (withOwn) => run(context, command, withOwn),
    (error: unknown): Ran => [1, `It could not be put back. ${messageOf(error)}`],
  );
  return report(...again, restored);
}

type Ran = [exitCode: number, output: string];

async function run(
  { sandbox, live, signal }: Turn,
  command: string,
  files?: Snapshot,
): Promise<Ran> {
  const { exitCode, stdout, stderr, stoppedBy } = await sandbox
    .run({ work: { command }, files, signal, onOutput: (text) => live.add("output", text) })
    .catch((error: unknown) => {
      signal.throwIfAborted();
      throw new Failure("check_failed", `The check command could not be run. ${messageOf(error)}`);
    })
    .finally(() => sandbox.resultLogged());
  signal.throwIfAborted();
  return [exitCode || (stoppedBy ? 137 : 0), `${stdout}\n${stderr}`];
}

async function patchOf(paths: string[], own: Snapshot, latest: Snapshot): Promise<string> {
  const patches = paths.slice(0, MAX_LISTED).map(async (path) => {
    const textIn = (files: Snapshot): Promise<string> => files.readText(path).catch(() => "");
    const [before, after] = await Promise.all([textIn(own), textIn(latest)]);
    const options = { maxEditLength: MAX_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY };
    const patch = createPatch(path, before, after, undefined, undefined, options);
    return shortened(patch ?? `${path} was rewritten. It was:\n${before}`, MAX_FINDINGS_LENGTH);
  });
  return (await Promise.all(patches)).join("\n");
}

/** `patch` has the changes that may be to the check. */
async function judge(
  context: Turn,
  { objective, rubric, checkCommand, round }: GoalState,
  patch: string,
): Promise<Judgement> {
  context.budget.check();
  const start = round?.verifier ?? startChild(context, { role: "verifier", title: "Verifier" });
  const points = [rubric, patch && CHECK_IS_WHOLE].filter(Boolean).join("\n");
  const message = [
    `The objective:\n${objective}`,
    `The rubric:\n${points || "The objective is met, in full."}`,
    checkCommand !== undefined && `This command has passed already: ${checkCommand}`,
    patch && `The changes:\n${patch}`,
  ];
  const make = () => withFreshContext(context, start, message.filter(Boolean).join("\n\n"));
  const { status, text, error } = (
    await runChild(context, start, { make, model: judges.get(context.budget) })
  ).outcome;
  context.signal.throwIfAborted();
  if (status === "limit") context.budget.check();
  if (status === "failed" || status === "stopped")
    throw new Failure(
      error?.code ?? "stopped",
      `The verifier did not finish. ${error?.message ?? ""}`,
    );

  const { data } = answer.safeParse(status === "done" && finalObject(text));
  if (!data)
    return {
      passed: false,
      findings:
        "The verifier's answer could not be read, which is no pass. Check your work, and finish again.",
    };
  return {
    passed: data.pass,
    findings: shortened([data.findings].flat().join("\n"), MAX_FINDINGS_LENGTH),
  };
}

/** Only at the very end, so that a verdict which it quotes from a file does not count. */
function finalObject(text: string): unknown {
  const end = text
    .trim()
    .replace(/\}[\s`*.]*$/, "}")
    .slice(-4 * MAX_FINDINGS_LENGTH);
  for (const { index } of [...end.matchAll(/\{/g)].reverse()) {
    const parsed = parseJson(end.slice(index));
    if (parsed !== undefined) return parsed;
  }
}
