// Where just-bash differs from Bash in ways that everyday commands run into.
import type { TransformPlugin } from "just-bash";
import { defineCommand } from "just-bash/browser";
import { MEGABYTE } from "../../../workspace/files";
import { literal, quote, word } from "./words";

/** It knows `compgen -A command`, but not `compgen -c`. */
export const compgenCommands: TransformPlugin = {
  name: "compgen-commands",
  transform({ ast }) {
    const pipelines = ast.statements.flatMap((statement) => statement.pipelines);
    for (const command of pipelines.flatMap((pipeline) => pipeline.commands)) {
      if (command.type !== "SimpleCommand" || literal(command.name) !== "compgen") continue;
      if (literal(command.args[0]) === "-c") command.args.splice(0, 1, word("-A"), word("command"));
    }
    return { ast };
  },
};

/** Its `env NAME=VALUE COMMAND` does not export the variable. */
export const envCommand = defineCommand("env", async (args, context) => {
  const { cwd, exportedEnv: env, signal, exec, origCommand } = context;
  if (!exec || !origCommand) throw new Error("needs a shell");
  const count = args.findIndex((arg) => !/^[a-z_]\w*=/i.test(arg));
  if (count < 1) return origCommand(args);
  const assignments = args.slice(0, count).map((arg) => arg.replace(/(?<==).*/s, quote));
  const script = [...assignments, ...args.slice(count).map(quote)].join(" ");
  return exec(script, { cwd, env, signal, stdin: String(context.stdin), stdinKind: "bytes" });
});

/** A pipe holds all that a command prints, and its `yes` fills the memory before `head` starts. */
export function yesCommand(outputBytes: number) {
  return defineCommand("yes", async (args) => {
    const line = `${args.join(" ") || "y"}\n`;
    const stdout = line.repeat(Math.ceil((outputBytes + 2 * MEGABYTE) / line.length));
    return { exitCode: 0, stdout, stderr: "" };
  });
}
