// The builtins that tell what a name stands for.
import { below } from "../../system/files";
import { readOptions } from "../../system/options";
import { findProgram, SHELLS } from "../programs";
import type { Builtin, Shell } from "../shell";

/** Tools here, and builtins in Bash. */
const OWN_TOOLS = /^(echo|true|false|pwd)$/;

/** The programs that only say that they are absent are not found, so that scripts can test for them. */
function pathOf(shell: Shell, name: string): string | undefined {
  return shell.system.tools.get(name)?.isAbsent ? undefined : findProgram(shell, name);
}

function kindOf(shell: Shell, name: string): "function" | "builtin" | "file" | undefined {
  if (shell.functions.has(name)) return "function";
  if (shell.system.builtins.has(name) || OWN_TOOLS.test(name)) return "builtin";
  return pathOf(shell, name) === undefined ? undefined : "file";
}

export const command: Builtin = async (call, shell) => {
  const options = readOptions(call.args, "v p", { inOrder: true });
  const { operands } = options;
  if (!options.has("v")) {
    if (operands.length > 0) call.status = await shell.system.invoke(shell, operands);
    return;
  }
  const found = operands.filter((name) => kindOf(shell, name));
  call.status = Number(found.length === 0);
  await call.printLines(
    found.map((name) => (kindOf(shell, name) === "file" && pathOf(shell, name)) || name),
  );
};

export const type: Builtin = (call, shell) => {
  const options = readOptions(call.args, "t p|P");
  return call.each(options.operands, (name) => {
    const [kind, path] = [kindOf(shell, name), pathOf(shell, name)];
    if (options.has("t", "p")) {
      const answer = options.has("t") ? kind : path;
      if (!answer) call.status = 1;
      return call.printLines(answer ? [answer] : []);
    }
    if (!kind) throw new Error(`${name}: not found`);
    return call.printLines([
      `${name} is ${{ function: "a function", builtin: "a shell builtin", file: path }[kind]}`,
    ]);
  });
};

/** Nothing is remembered, so it only tests that the commands exist. */
export const hash: Builtin = (call, shell) =>
  call.each(readOptions(call.args, "r").operands, (name) => {
    if (!kindOf(shell, name)) throw new Error(`${name}: not found`);
  });

export const which: Builtin = (call, shell) => {
  const paths = readOptions(call.args, "a").operands.map((name) => pathOf(shell, name));
  call.status = Number(paths.length === 0 || paths.includes(undefined));
  return call.printLines(paths.filter((path) => path !== undefined));
};

export const compgen: Builtin = (call, shell) => {
  const { system, functions, variables } = shell;
  const { files } = call;
  const options = readOptions(call.args, "c f d v");
  const [start = ""] = options.operands;
  const folder = start.slice(0, start.lastIndexOf("/") + 1);
  const commands = [
    ...functions.keys(),
    ...system.builtins.keys(),
    ...system.tools.keys(),
    ...SHELLS,
  ];
  const paths = files.list(folder || ".").map((name) => below(folder, name));
  const names = [
    ...(options.has("c") ? commands.filter((name) => kindOf(shell, name)).sort() : []),
    ...(options.has("v") ? variables.names() : []),
    ...paths.filter((path) => options.has("f") || (options.has("d") && files.isFolder(path))),
  ].filter((name) => name.startsWith(start));
  call.status = Number(names.length === 0);
  return call.printLines([...new Set(names)]);
};
