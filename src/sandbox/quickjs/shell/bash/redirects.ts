import type { HereDoc, Redirection } from "unbash";
import { messageOf } from "../../../../base/failure";
import { Jump, StatusError, unsupported } from "../system/endings";
import type { Input, Output } from "../system/streams";
import type { Shell } from "./shell";
import { expandBody, expandText, expandWords } from "./words";

/** Without a stream, the descriptor is closed. */
type Change = [descriptor: number, stream: Input | Output | undefined];

/** Runs a command with its streams redirected. With `lasts`, as for `exec`, they stay so. */
export async function redirected(
  shell: Shell,
  redirects: readonly Redirection[],
  act: () => Promise<number>,
  lasts = false,
): Promise<number> {
  const { streams } = shell.process;
  const put = ([descriptor, stream]: Change) =>
    stream ? streams.set(descriptor, stream) : streams.delete(descriptor);
  const undo: Change[] = [];
  try {
    try {
      const inputs = new Set<string>();
      for (const redirect of redirects) {
        for (const change of await changesOf(shell, redirect, inputs)) {
          undo.unshift([change[0], streams.get(change[0])]);
          put(change);
        }
      }
    } catch (error) {
      if (error instanceof Jump || error instanceof StatusError) throw error;
      shell.process.complain(`bash: ${messageOf(error)}`);
      return 1;
    }
    return await act();
  } finally {
    if (!lasts) for (const change of undo) put(change);
  }
}

/** `inputs` has the files that the command's earlier redirections read. */
async function changesOf(
  shell: Shell,
  redirect: Redirection,
  inputs: Set<string>,
): Promise<Change[]> {
  const { process } = shell;
  const { operator, descriptor: given } = redirect;
  if (given?.type === "FileDescriptorVariable")
    throw unsupported("{name}>", "Use a number, as in 3>.");
  if (operator === "<>") throw unsupported("<>", "Write to another file, and use mv.");
  const descriptor = given?.value ?? (operator.startsWith("<") ? 0 : 1);
  if (redirect.type === "HereDoc")
    return [[descriptor, process.inputOf(await documentOf(shell, redirect))]];
  if (!redirect.target) throw new StatusError(`syntax error after ${operator}`, 2);
  if (operator === "<<<")
    return [[descriptor, process.inputOf(`${await expandText(shell, redirect.target)}\n`)]];

  const [name, ...others] = await expandWords(shell, [redirect.target]);
  if (name === undefined || others.length > 0)
    throw new Error(`${redirect.target.text}: ambiguous redirect`);
  if (operator.endsWith("&") && name === "-") return [[descriptor, undefined]];
  if (operator.endsWith("&") && /^\d+-?$/.test(name)) {
    const source = Number.parseInt(name, 10);
    const stream = process.streams.get(source);
    if (!stream) throw new Error(`${source}: Bad file descriptor`);
    return name.endsWith("-")
      ? [
          [source, undefined],
          [descriptor, stream],
        ]
      : [[descriptor, stream]];
  }
  const path = process.files.resolve(name);
  if (operator.startsWith("<")) {
    inputs.add(path);
    return [[descriptor, process.open(name)]];
  }
  const appends = operator.endsWith(">>");
  // Bash would empty the file before it is read.
  if (!appends && inputs.has(path) && process.files.isFile(name) && !path.startsWith("/dev/"))
    throw unsupported(`< ${name} > ${name}`, "Write to another file, and use mv.");
  if (shell.options.has("noclobber") && !appends && operator !== ">|" && process.files.isFile(name))
    throw new Error(`${name}: cannot overwrite existing file`);
  const output = process.create(name, appends ? "a" : "w");
  return (operator.includes("&") ? [1, 2] : [descriptor]).map((each) => [each, output]);
}

async function documentOf(shell: Shell, { operator, body, delimiter }: HereDoc): Promise<string> {
  const tidy = (text: string, isFirst: boolean) =>
    operator === "<<-" ? text.replace(isFirst ? /(^|\n)\t+/g : /(\n)\t+/g, "$1") : text;
  return delimiter?.quoted ? tidy(body.text, true) : expandBody(shell, body, tidy);
}
