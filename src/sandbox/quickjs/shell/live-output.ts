// just-bash gives a script's output only when it ends. So each command whose output would be the
// run's own is redirected to a device that prints at once.
import type { CommandNode, StatementNode, TransformPlugin } from "just-bash";
import { literal, word } from "./words";

export const TERMINAL = "/dev/terminal";

/** A first argument that tells `node` or `npm` to print as it goes. */
const LIVE = "--live-output";
const CAN_BE_LIVE = ["node", "npm"];

export function takeLiveFlag(args: string[]): { live: boolean; args: string[] } {
  const live = args[0] === LIVE;
  return { live, args: live ? args.slice(1) : args };
}

export function liveOutput(): TransformPlugin {
  let isOutermost = true;
  return {
    name: "live-output",
    transform({ ast }) {
      // What `bash -c` or `xargs` runs comes through here too. And `exec` moves output elsewhere.
      const applies = isOutermost && !JSON.stringify(ast).includes(JSON.stringify(word("exec")));
      isOutermost = false;
      if (applies) redirectAll(ast.statements);
      return { ast };
    },
  };
}

function redirectAll(statements: StatementNode[]): void {
  for (const { commands } of statements.flatMap(({ pipelines }) => pipelines)) {
    const last = commands.at(-1);
    if (last && last.type !== "FunctionDef") redirect(last);
  }
}

function redirect(command: CommandNode): void {
  const keepsOutput = command.redirections.every(({ operator }) => operator.startsWith("<"));
  if (keepsOutput && command.type !== "SimpleCommand") {
    redirectAll(statementsIn(command));
    return;
  }
  if (keepsOutput && command.type === "SimpleCommand") {
    if (!command.name) return;
    if (CAN_BE_LIVE.includes(literal(command.name) ?? "")) command.args.unshift(word(LIVE));
  }
  // In front, so that the command's own redirections win.
  command.redirections.unshift(
    { type: "Redirection", fd: 1, operator: ">>", target: word(`${TERMINAL}/stdout`) },
    { type: "Redirection", fd: 2, operator: ">>", target: word(`${TERMINAL}/stderr`) },
  );
}

function statementsIn(command: CommandNode): StatementNode[] {
  switch (command.type) {
    case "If":
      return [
        ...command.clauses.flatMap(({ condition, body }) => [...condition, ...body]),
        ...(command.elseBody ?? []),
      ];
    case "While":
    case "Until":
      return [...command.condition, ...command.body];
    case "Case":
      return command.items.flatMap(({ body }) => body);
    case "For":
    case "CStyleFor":
    case "Subshell":
    case "Group":
      return command.body;
    default:
      return [];
  }
}
