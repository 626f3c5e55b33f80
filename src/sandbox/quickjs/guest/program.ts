import type { CodeSupport, CompiledCode } from "../compiled";
import { CODE_FILE, type Launch } from "../system-calls";
import { call, load } from "./bridge";
import { console } from "./console";
import { newModuleObject } from "./loader/commonjs";
import { bindImports, EsModule, refuseAssignment } from "./loader/es-module";
import { createRequire, createSupport, findModule, importModule, setMain } from "./loader/loader";
import { process } from "./process";
import { exit } from "./process-events";
import { exitWith, failWith } from "./uncaught";

const NEVER_SETTLES =
  "Error: This promise can never settle: no timer or host call is left to resolve it.";
/** Node's exit code for a top-level `await` that never settles. */
const UNSETTLED = 13;

interface Program {
  launch: Launch;
  /** A frame for the top-level statement that is running, for errors that have none. */
  place(): string;
  result?: { value: unknown };
}

/** The top-level variables of every run so far. */
const variables: Record<string, unknown> = Object.create(null);
/** Those that this run declared for the first time. */
let newNames: string[] = [];
let runCount = 0;
let current: Program;

export function startProgram(launch: Launch): void {
  // A run that failed early must not leave `undefined` in front of a global.
  if (!current?.result) {
    for (const name of newNames) if (storedValue(name) === undefined) delete variables[name];
  }
  newNames = [];
  const program: Program = { launch, place: () => "" };
  current = program;
  const running = launch.file ? runFile(launch.file) : runCode(program);
  // A later run may wake this one, if it ended while waiting.
  Promise.resolve(running).then(
    (value) => {
      program.result = { value };
    },
    (error) => failWith(error, program.place()),
  );
}

export function finishProgram(): void {
  const { launch, result, place } = current;
  if (!result) {
    exitWith(launch.file ? UNSETTLED : 1, NEVER_SETTLES, place());
    return;
  }
  const isNews = result.value !== undefined && !call("hasPrinted");
  if (launch.echo === "always" || (launch.echo && isNews)) console.log(result.value);
  exit();
}

function runFile(file: string): Promise<unknown> | undefined {
  const path = call("resolve", file, process.cwd(), "require");
  // As in Node, a program that was started by its link in .bin is told that name.
  process.argv[1] = file.includes("/.bin/") ? file : path;
  setMain(path);
  const module = findModule(path, "", "import");
  return module instanceof EsModule ? importModule(path, "") : module.evaluate();
}

function runCode(program: Program): Promise<unknown> {
  const name = `run${++runCount}/${CODE_FILE}`;
  const path = `${process.cwd()}/[code]`;
  if (runCount === 1) declareCommonJsNames(path);
  const { names, lexicalNames, body } = load(name) as CompiledCode;
  newNames = names.filter((name) => !(name in variables));
  // Defined anew, as it may have been an import.
  for (const name of names) store(name, storedValue(name));
  for (const name of lexicalNames) if (newNames.includes(name)) awaitDeclaration(name);
  const support: CodeSupport = {
    ...createSupport(path),
    line: 0,
    refuseAssignment,
    async bind(request) {
      bindImports(variables, request, await importModule(request.specifier, path));
    },
  };
  program.place = () => `    at ${name}:${support.line}`;
  return body(variables)(support);
}

const storedValue = (name: string): unknown =>
  Object.getOwnPropertyDescriptor(variables, name)?.value;

function store(name: string, value: unknown): void {
  Object.defineProperty(variables, name, { value, writable: true, configurable: true });
}

function awaitDeclaration(name: string): void {
  Object.defineProperty(variables, name, {
    get() {
      throw new ReferenceError(`Cannot access '${name}' before initialization`);
    },
    set: (value) => store(name, value),
  });
}

/** These are not globals, or ES modules would see them. */
function declareCommonJsNames(path: string): void {
  const module = newModuleObject(path);
  setMain(path, module);
  Object.assign(variables, {
    require: createRequire(path),
    module,
    exports: module.exports,
    __filename: path,
    __dirname: module.path,
  });
}
