// Walks the parser's tree: lists, pipelines, loops and the other compound commands.
import type * as Tree from "unbash";
import { messageOf } from "../../../../base/failure";
import { Jump, StatusError, unsupported } from "../system/endings";
import { Pipe } from "../system/streams";
import { store } from "./arithmetic";
import { holds, matches } from "./conditions";
import { redirected } from "./redirects";
import { runToEnd, runTrap } from "./scripts";
import type { Shell } from "./shell";
import { runSimple } from "./simple-command";
import { expandArithmetic, expandText, expandWords } from "./words";

type Node = Tree.PipelineNode | Tree.AndOr | Tree.CompoundList;
type Loop = Tree.For | Tree.While | Tree.ArithmeticFor;

/** Those whose failure counts for `set -e`. The others fail only when something inside them has. */
const CAN_FAIL = /^(Command|Pipeline|Subshell|TestCommand|ArithmeticCommand)$/;

export async function evaluate(shell: Shell, list: Pick<Tree.Script, "commands">): Promise<number> {
  let status = 0;
  for (const { command, background } of list.commands) {
    if (background) startJob(shell, command);
    status = shell.status = background ? 0 : await run(shell, command);
  }
  return status;
}

function startJob(shell: Shell, node: Node): void {
  const child = shell.fork(true);
  child.process.streams.set(0, child.process.open("/dev/null"));
  shell.jobs.set(
    `${shell.jobs.size + 2}`,
    runToEnd(child, () => run(child, node)),
  );
}

async function run(shell: Shell, node: Node): Promise<number> {
  shell.process.check();
  shell.position = node.pos;
  if (!shell.inTrap && node.type.endsWith("Command"))
    shell.command = shell.source.slice(node.pos, node.end);
  const open = shell.closers.length;
  try {
    shell.status = await runNode(shell, node);
  } finally {
    // What `exec` opens stays open.
    if (shell.closers.length > open && !(node.type === "Command" && node.name?.text === "exec"))
      for (const close of shell.closers.splice(open)) await close();
  }
  const { status } = shell;
  if (!CAN_FAIL.test(node.type)) return status;
  if (node.type !== "Pipeline") shell.variables.setArray("PIPESTATUS", [`${status}`]);
  const isNegated =
    node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Negation");
  shell.position = node.pos;
  if (status !== 0 && !shell.isTested && !isNegated) await onFailure(shell, status);
  return status;
}

async function onFailure(shell: Shell, status: number): Promise<void> {
  const trap = shell.traps.get("ERR");
  if (trap && (!shell.variables.inFunction || shell.options.has("errtrace")))
    // The empty lines make $LINENO that of the failure.
    await tested(shell, () => runTrap(shell, "\n".repeat(shell.line - 1) + trap));
  if (shell.options.has("errexit")) throw new Jump("exit", status);
}

async function tested(shell: Shell, act: () => Promise<number>): Promise<number> {
  const { isTested } = shell;
  shell.isTested = true;
  try {
    return await act();
  } finally {
    shell.isTested = isTested;
  }
}

const succeeds = async (shell: Shell, node: Node): Promise<boolean> =>
  (await tested(shell, () => run(shell, node))) === 0;

async function runNode(shell: Shell, node: Node): Promise<number> {
  switch (node.type) {
    case "Command":
      return runSimple(shell, node, (body) => runNode(shell, body));
    case "CompoundList":
      return evaluate(shell, node);
    case "BraceGroup":
      return evaluate(shell, node.body);
    case "Subshell": {
      const child = shell.fork();
      return runToEnd(child, () => evaluate(child, node.body));
    }
    case "Redirected": {
      let hasRun = false;
      const status = await redirected(shell, node.redirects, () => {
        hasRun = true;
        return run(shell, node.command);
      });
      if (!hasRun && !shell.isTested) await onFailure(shell, status);
      return status;
    }
    case "AndOr":
      return runAndOr(shell, node);
    case "Pipeline":
      return runPrefixed(shell, node);
    case "If":
      for (const branch of [node, ...node.elif])
        if (await succeeds(shell, branch.clause)) return evaluate(shell, branch.then);
      return node.else ? evaluate(shell, node.else) : 0;
    case "Case":
      return runCase(shell, node);
    case "For":
    case "While":
    case "ArithmeticFor":
      return runLoop(shell, node);
    case "Function":
      shell.functions.set(node.name.value, { body: node.body, source: shell.source });
      return 0;
    case "TestCommand":
      return decide(shell, () => holds(shell, node.expression));
    case "ArithmeticCommand":
      return decide(shell, async () => (await expandArithmetic(shell, node.body)) !== 0n);
    default:
      throw unsupported(node.type.toLowerCase(), "Nothing here is interactive.");
  }
}

/** A condition that cannot be worked out is false, and the script goes on. */
async function decide(shell: Shell, condition: () => Promise<boolean>): Promise<number> {
  try {
    return Number(!(await condition()));
  } catch (error) {
    if (error instanceof Jump || error instanceof StatusError) throw error;
    shell.process.complain(`bash: ${messageOf(error)}`);
    return 1;
  }
}

async function runAndOr(shell: Shell, { commands, operators }: Tree.AndOr): Promise<number> {
  let status = 0;
  for (const [index, command] of commands.entries()) {
    if (index > 0 && (operators[index - 1] === "&&") !== (status === 0)) continue;
    const act = () => run(shell, command);
    status = await (index < operators.length ? tested(shell, act) : act());
  }
  return status;
}

async function runPrefixed(shell: Shell, node: Tree.Pipeline): Promise<number> {
  const negations = node.prefixes.filter(({ type }) => type === "Negation").length;
  const startedAt = performance.now();
  const act = () => runPipeline(shell, node);
  const status = await (negations > 0 ? tested(shell, act) : act());
  if (negations < node.prefixes.length) {
    const seconds = (performance.now() - startedAt) / 1000;
    shell.process.complain(`\nreal\t${Math.floor(seconds / 60)}m${(seconds % 60).toFixed(3)}s`);
  }
  return negations % 2 === 1 ? Number(status === 0) : status;
}

async function runPipeline(shell: Shell, { commands, operators }: Tree.Pipeline): Promise<number> {
  if (commands.length < 2) return commands[0] ? runNode(shell, commands[0]) : 0;
  const pipes = operators.map(() => new Pipe(shell.process.limits));
  const endings = commands.map(async (command, index) => {
    const staysHere = index === pipes.length && shell.options.has("lastpipe");
    const child = staysHere ? shell : shell.fork();
    const [before, after] = [pipes[index - 1], pipes[index]];
    const { streams } = child.process;
    const stdin = streams.get(0);
    if (before) streams.set(0, before.input);
    if (after) streams.set(1, after);
    if (after && operators[index] === "|&") streams.set(2, after);
    try {
      return await (staysHere
        ? runNode(child, command)
        : runToEnd(child, () => run(child, command)));
    } finally {
      if (stdin) streams.set(0, stdin);
      before?.leave();
      after?.end();
    }
  });
  const statuses = await Promise.all(endings);
  shell.variables.setArray("PIPESTATUS", statuses.map(String));
  return (shell.options.has("pipefail") ? statuses.findLast(Boolean) : statuses.at(-1)) ?? 0;
}

async function runCase(shell: Shell, node: Tree.Case): Promise<number> {
  const text = await expandText(shell, node.word);
  let [status, enters] = [0, false];
  for (const { pattern, body, terminator = ";;" } of node.items) {
    for (const word of pattern) enters ||= await matches(shell, text, word);
    if (!enters) continue;
    status = await evaluate(shell, body);
    if (terminator === ";;") break;
    enters = terminator === ";&";
  }
  return status;
}

/** Yields before each round. */
async function* roundsOf(shell: Shell, node: Loop): AsyncGenerator<void> {
  if (node.type === "While") {
    while ((await succeeds(shell, node.clause)) === (node.kind === "while")) yield;
  } else if (node.type === "For") {
    for (const value of node.wordlist ? await expandWords(shell, node.wordlist) : shell.args)
      yield store(shell.variables, node.name.text, value);
  } else {
    const [first = "", test = "", step = ""] = [node.initialize, node.test, node.update].map(spell);
    await expandArithmetic(shell, first);
    for (; await expandArithmetic(shell, test || "1"); await expandArithmetic(shell, step)) yield;
  }
}

/** The parser gives a loop's arithmetic only as a tree. */
function spell(node?: Tree.ArithmeticExpression): string {
  switch (node?.type) {
    case "ArithmeticBinary":
      return `${spell(node.left)} ${node.operator} ${spell(node.right)}`;
    case "ArithmeticUnary":
      return node.prefix
        ? `${node.operator}${spell(node.operand)}`
        : spell(node.operand) + node.operator;
    case "ArithmeticTernary":
      return `${spell(node.test)} ? ${spell(node.consequent)} : ${spell(node.alternate)}`;
    case "ArithmeticGroup":
      return `(${spell(node.expression)})`;
    case "ArithmeticWord":
      return node.value;
    default:
      return node?.text ?? "";
  }
}

async function runLoop(shell: Shell, node: Loop): Promise<number> {
  let status = 0;
  shell.loops++;
  try {
    for await (const _ of roundsOf(shell, node)) {
      try {
        status = await evaluate(shell, node.body);
      } catch (error) {
        if (!(error instanceof Jump && error.kind === "continue" && error.value === 1)) throw error;
        status = 0;
      }
    }
    return status;
  } catch (error) {
    if (!(error instanceof Jump && /break|continue/.test(error.kind))) throw error;
    if (error.value > 1) throw new Jump(error.kind, error.value - 1);
    return 0;
  } finally {
    shell.loops--;
  }
}
