import { Buffer } from "buffer/";
import {
  type Command,
  defineCommand,
  type ExecResult,
  type ResolvedCommandContext,
} from "just-bash/browser";

export type Original = (args: string[]) => Promise<ExecResult>;

/** A command in front of just-bash's own. What it throws is printed after its name, and fails it. */
export function wrapTool(
  name: string,
  execute: (
    args: string[],
    original: Original,
    context: ResolvedCommandContext,
  ) => Promise<ExecResult>,
): Command {
  return defineCommand(name, async (args, context) => {
    const { origCommand } = context;
    if (!origCommand) throw new Error("needs a shell");
    return args[0] === "--help" ? origCommand(args) : execute(args, origCommand, context);
  });
}

/** The bytes of a file, or of standard input for "-". */
export async function readOperand(context: ResolvedCommandContext, file: string): Promise<Buffer> {
  if (file === "-") return Buffer.from(String(context.stdin), "latin1");
  const { fs, cwd } = context;
  const path = fs.resolvePath(cwd, file);
  if (!(await fs.exists(path))) throw new Error(`${file}: No such file or directory`);
  return Buffer.from(await fs.readFileBuffer(path));
}
