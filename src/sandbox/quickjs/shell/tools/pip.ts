// The shell's side of pip. The page resolves and fetches, and this writes the lock file.
import { messageOf } from "../../../../base/failure";
import { PIP_LOCK } from "../../../../packages/python/api";
import { SITE_PACKAGES } from "../../../../packages/python/names";
import type { PipRequest } from "../../../../packages/python/pip-request";
import {
  decodeText,
  type ReadFile,
  readWanted,
} from "../../../../packages/python/requirements-file";
import { WORKSPACE_ROOT } from "../../../../workspace/paths";
import { encode } from "../system/bytes";
import type { Tool } from "../system/call";
import { unsupported } from "../system/endings";

const VERSION = `pip 25.3 from /${SITE_PACKAGES}/pip (python 3.14)`;
const ACTIONS = ["install", "uninstall", "list", "freeze", "show", "check"] as const;
const HAS = `It has ${ACTIONS.join(", ")}.`;
const LOCK = `${WORKSPACE_ROOT}/${PIP_LOCK}`;

/** Models upgrade it out of habit, and the real one could do nothing here. */
const ITSELF = /^pip\s*([<>=!~]|$)/i;

export const pip: Tool = async (call) => {
  const { args, files } = call;
  const verb = args.find((arg) => !arg.startsWith("-"));
  if (!verb && args.some((arg) => /^(-V|--version)$/.test(arg))) return call.print(`${VERSION}\n`);
  if (!verb || verb === "help" || args.some((arg) => /^(-h|--help)$/.test(arg)))
    return call.print(`Usage: pip COMMAND [options]\n${HAS}\n`);
  const named = ACTIONS.find((each) => each === verb);
  if (!named) throw unsupported(`pip ${verb}`, HAS);

  const read: ReadFile = (name) => (files.isFile(name) ? files.read(name) : undefined);
  const { format, rest } = takeFormat(args.toSpliced(args.indexOf(verb), 1));
  const action = named === "list" && format === "freeze" ? "freeze" : named;
  const { isQuiet, isDryRun, ...wanted } = readWanted(rest, read);
  const isEmpty = wanted.specs.length + wanted.projects.length === 0;
  const namesFile = rest.some((arg) => /^(-\w*r|--requirement)/.test(arg));
  if (isEmpty && !namesFile && /install|show/.test(action))
    throw new Error(`name at least one package to ${action}.`);

  const old = read(LOCK);
  const request: PipRequest = { ...wanted, action, asJson: format === "json" };
  request.lock = old && decodeText(old);
  if (action === "install") request.specs = wanted.specs.filter((spec) => !ITSELF.test(spec));
  const done = await call.caller.machine.run.page.ask("pip", request).catch((error) => {
    throw new Error(messageOf(error) + (/install/.test(action) ? " Nothing was changed." : ""));
  });

  if (!isDryRun && done.lock !== (request.lock ?? "")) files.write(LOCK, encode(done.lock));
  for (const warning of done.warnings) call.process.complain(`WARNING: ${warning}`);
  if (done.hasFailed) call.status = 1;
  if (isQuiet) return;
  if (request.specs.length < wanted.specs.length)
    await call.print("Requirement already satisfied: pip\n");
  const report = isDryRun ? done.report.replace(/Successfully (\w+)ed/g, "Would $1") : done.report;
  if (report) await call.print(`${report}\n`);
};

function takeFormat(args: string[]): { format: string; rest: string[] } {
  const at = args.findIndex((arg) => /^--format(=|$)/.test(arg));
  if (at < 0) return { format: "columns", rest: args };
  const joined = args[at]?.split("=")[1];
  const format = joined ?? args[at + 1] ?? "";
  if (!/^(columns|freeze|json)$/.test(format))
    throw unsupported(`the format "${format}"`, "It has columns, freeze and json.");
  return { format, rest: args.toSpliced(at, joined === undefined ? 2 : 1) };
}
