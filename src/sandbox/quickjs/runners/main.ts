// A bundle of its own, which the shell imports for `jest`, `vitest` or `mocha`.
import type { Call } from "../shell/system/call";
import { jest } from "./jest";
import { mocha } from "./mocha";
import { Project, type Session, type Start } from "./project";
import { Report } from "./report";
import { vitest } from "./vitest";

const RUNNERS = {
  jest: { read: jest, version: "30", usage: "[file patterns] [-t name] [-u] [--verbose]" },
  vitest: { read: vitest, version: "4", usage: "run [file filters] [-t name] [-u]" },
  mocha: { read: mocha, version: "11", usage: "[files] [--grep name] [--recursive]" },
};

export type RunnerName = keyof typeof RUNNERS;

/** Runs the command, and gives its status. */
export async function runTests(name: RunnerName, call: Call, start: Start): Promise<number> {
  const { read, version, usage } = RUNNERS[name];
  if (call.args.some((arg) => /^(--version|-v|-V|--help|-h)$/.test(arg))) {
    await call.print(`${name} ${version}, as built into this sandbox\nUsage: ${name} ${usage}\n`);
    return 0;
  }
  const project = new Project(call, start);
  const session = await read(project);
  const { settings, plans } = session;
  if (settings.flag("watch")) settings.notes.push("There is no watch mode, so the tests ran once.");
  const report = new Report(project, settings.flag("verbose") || settings.isVerbose);

  for (const [index, plan] of plans.entries()) {
    if (session.bail && (report.files.failed ?? 0) >= session.bail) {
      settings.notes.push(`Because of bail, ${plans.length - index} more files did not run.`);
      break;
    }
    if (index === 1 && plans.length > 2) await project.preload(session);
    await runPlan(plan, session, project, report);
    await call.print(report.take());
  }

  const problems = settings.unhonoured(session.harmless).map((text) => `Not honoured: ${text}`);
  if (plans.length === 0) problems.push(`No test files match ${session.searched}.`);
  else if (!report.tests.passed && !report.files.failed) problems.push("No test ran.");
  if (problems.length > 0) problems.push("So this run fails.");
  await call.print(plans.length > 0 ? report.summary() : "");
  await call.printLines([...settings.notes, ...problems]);
  return problems.length > 0 || report.files.failed ? 1 : 0;
}

async function runPlan(
  plan: Session["plans"][number],
  session: Session,
  project: Project,
  report: Report,
): Promise<void> {
  let hasEnded = false;
  let file = "file" in plan ? plan.file : (plan.files[0] ?? "");
  const status = await project.run(plan, session, (message) => {
    hasEnded ||= message.type === "end";
    if ("file" in message) file = message.file;
    report.add(message);
    if (message.type === "done") project.printNow(report.take(message.file));
  });
  if (!hasEnded)
    report.fail(file, "The tests did not finish", `The process exited with code ${status}.`);
  else if ("file" in plan && !report.has(file))
    report.fail(file, "The file has no tests", "A test file must contain at least one test.");
}
