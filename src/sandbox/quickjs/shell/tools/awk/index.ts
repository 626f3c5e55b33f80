// POSIX awk, as gawk does it.
import type { Tool } from "../../system/call";
import { unsupported } from "../../system/endings";
import { readOptions } from "../../system/options";
import { unescaped } from "../../text/escapes";
import { assignFrom } from "./records";
import { Runtime } from "./runtime";
import { Leave, Statements } from "./statements";
import { Streams } from "./streams";
import type { Action, Parsing, Term } from "./terms";
import { Tokens } from "./tokens";
import { Field, isTrue, UNSET } from "./values";

function readProgram(parsing: Parsing): Record<"BEGIN" | "END" | "rules", Action[]> {
  const { tokens, runtime, streams, functions } = parsing;
  const statements = new Statements(parsing);
  const { expressions } = statements;
  const program: ReturnType<typeof readProgram> = { BEGIN: [], END: [], rules: [] };
  const printRecord: Action = () => void streams.write(runtime.record + runtime.setting("ORS"));

  function readFunction(): void {
    const name = expressions.operands.name();
    tokens.expect("(");
    for (; !tokens.take(")"); tokens.skip(",", "\n"))
      parsing.parameters.push(expressions.operands.name());
    tokens.skip("\n");
    functions.set(name, {
      body: statements.block(),
      parameters: parsing.parameters.splice(0).length,
    });
  }

  function readRule(): Action {
    const [from = () => 1, to] = tokens.is("{") ? [] : expressions.list();
    const action = tokens.is("{")
      ? statements.block()
      : tokens.is(";", "\n", "")
        ? printRecord
        : tokens.fail();
    const test = to ? rangeOf(from, to) : from;
    return () => (isTrue(test()) ? action() : undefined);
  }

  for (tokens.skip(";", "\n"); !tokens.is(""); tokens.skip(";", "\n")) {
    if (tokens.take("BEGIN")) program.BEGIN.push(statements.block());
    else if (tokens.take("END")) program.END.push(statements.block());
    else if (tokens.take("function") || tokens.take("func")) readFunction();
    else program.rules.push(readRule());
  }
  for (const [name, found] of functions)
    if (!found) throw new Error(`function '${name}' not defined`);
  return program;
}

function rangeOf(from: Term, to: Term): Term {
  let isOpen = false;
  return () => {
    if (!isOpen && !isTrue(from())) return 0;
    isOpen = !isTrue(to());
    return 1;
  };
}

/** Gives the way in which the actions were left, if they were. */
function perform(actions: Action[]): Leave["kind"] | undefined {
  try {
    for (const action of actions) action();
    return undefined;
  } catch (error) {
    if (error instanceof Leave) return error.kind;
    throw error;
  }
}

async function readRecords(runtime: Runtime, streams: Streams, rules: Action[]): Promise<void> {
  const { main } = streams;
  do {
    for (let record = main.next(); record !== undefined; record = main.next()) {
      runtime.record = record;
      const left = perform(rules);
      if (left === "exit") return;
      if (left === "nextfile") main.skipFile();
    }
    await streams.settle();
  } while (await main.more());
}

export const awk: Tool = async (call) => {
  call.failure = 2;
  call.followLocale();
  const options = readOptions(call.args, "F|field-separator= v|assign= f|file=", { inOrder: true });
  const { operands } = options;
  const source = options.has("f")
    ? (await call.allLines(...options.all("f"))).join("\n")
    : operands.shift();
  if (source === undefined) throw new Error("give a program");
  const runtime = new Runtime(call);
  const streams = new Streams(runtime);
  const program = readProgram({
    tokens: new Tokens(source),
    runtime,
    streams,
    functions: new Map(),
    parameters: [],
  });

  for (const [name, value] of Object.entries(call.env))
    runtime.table("ENVIRON").set(name, new Field(value));
  for (const [index, arg] of ["awk", ...operands].entries())
    runtime.table("ARGV").set(`${index}`, new Field(arg));
  runtime.global("ARGC").value = operands.length + 1;
  for (const [name, value] of options.given) {
    if (name === "F") runtime.global("FS").value = unescaped(value, "awk");
    if (name === "v" && !assignFrom(runtime, value))
      throw new Error(`'${value}' is not in the form name=value`);
  }
  if (runtime.global("FIELDWIDTHS").value !== UNSET)
    throw unsupported("FIELDWIDTHS", "Use substr.");

  if (streams.readsAhead) await call.process.fetchInputs();
  try {
    const hasExited = perform(program.BEGIN) === "exit";
    if (!hasExited && program.rules.length + program.END.length > 0)
      await readRecords(runtime, streams, program.rules);
    perform(program.END);
  } finally {
    await streams.closeAll();
  }
};
