import { MAX_TIMEOUT_MS } from "../../../base/abort";
import { messageOf } from "../../../base/failure";
import { parseLooseJson } from "../../../base/loose-json";

export type Values = Record<string, unknown>;

const camelCase = (name: string) => name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
export const words = (text: string): string[] => text.trim().split(/\s+/);

export const isRecord = (value: unknown): value is Values =>
  typeof value === "object" && value !== null && !Array.isArray(value);

interface Grammar {
  /** Short and other names, such as "t=testNamePattern". */
  aliases: string;
  /** The options that take a value. */
  valued: string;
  /** Those that take every word up to the next option. */
  lists?: string;
}

/** The same value under the one name that a runner's code uses for it. */
export function renamed(values: Values, { aliases }: Grammar): [string, unknown][] {
  const names = new Map(words(aliases).map((pair) => pair.split("=") as [string, string]));
  return Object.entries(values).map(([name, value]) => [
    names.get(camelCase(name)) ?? camelCase(name),
    value,
  ]);
}

/** Reads options as yargs does. One that is repeated gives a list. */
export function readArguments(args: string[], grammar: Grammar) {
  const values: Values = {};
  const operands: string[] = [];
  const rest = args.flatMap((arg) =>
    /^-[a-zA-Z]{2,}$/.test(arg) ? [...arg.slice(1)].map((letter) => `-${letter}`) : arg,
  );
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const [, not, given, attached] = /^--?(no-)?(\w[^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    if (!given) {
      if (arg !== "--") operands.push(arg);
      continue;
    }
    const [[name = ""] = []] = renamed({ [given]: true }, grammar);
    const isList = !not && words(grammar.lists ?? "").includes(name);
    const takesValue = isList || (!not && words(grammar.valued).includes(name));
    const hasNext = takesValue || /^(true|false)$/.test(`${rest[0]}`);
    const text = attached ?? (hasNext ? rest.shift() : `${!not}`);
    if (text === undefined) throw new Error(`the option ${arg} needs a value`);
    const value = !takesValue && /^(true|false)$/.test(text) ? text === "true" : text;
    values[name] = takesValue && name in values ? [values[name], value].flat() : value;
    while (isList && rest[0]?.startsWith("-") === false)
      values[name] = [values[name], rest.shift()].flat();
  }
  return { values, operands };
}

/** `source` names the text in an error. */
export function recordIn(json: string, source: string): Values {
  try {
    return parseLooseJson(json);
  } catch (error) {
    throw new Error(`${source} is not valid JSON: ${messageOf(error)}`);
  }
}

const isEmpty = (value: unknown) =>
  value == null || value === false || (typeof value === "object" && !Object.keys(value).length);

/** A runner's settings. It knows which were read, so none can be ignored by mistake. */
export class Settings {
  readonly notes: string[] = [];
  isVerbose = false;
  readonly #refusals: string[] = [];
  readonly #read = new Set<string>();

  constructor(private readonly values: Values) {}

  get(name: string): unknown {
    this.#read.add(name);
    return this.values[name] ?? undefined;
  }

  text(name: string): string | undefined {
    return this.list(name)?.at(-1);
  }

  list(name: string): string[] | undefined {
    const value = this.get(name);
    return value === undefined ? undefined : [value].flat().map(String);
  }

  flag(name: string, otherwise = false): boolean {
    return Boolean(this.get(name) ?? otherwise);
  }

  number(name: string): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (Number.isNaN(Number(text))) throw new Error(`${name} must be a number, not ${text}`);
    return Math.min(Number(text), MAX_TIMEOUT_MS);
  }

  /** On the command line, it is given as JSON. */
  record(name: string): Values {
    const value = this.get(name);
    if (typeof value === "string") return recordIn(value, name);
    return isRecord(value) ? value : {};
  }

  hasAny(names: RegExp): boolean {
    return Object.entries(this.values).some(([name, value]) => names.test(name) && !isEmpty(value));
  }

  /** Names a setting that would change the results. The run then cannot pass. */
  refuse(setting: string, advice = "Run without it."): void {
    this.#refusals.push(`${setting}. ${advice}`);
  }

  /** Only "node" is an environment here. A comment in a file overrides the setting `name`. */
  checkEnvironments(files: string[], read: (file: string) => string, name: string): void {
    const general = this.text(name) ?? "node";
    const asked = new Map<string, string[]>();
    for (const file of files) {
      const [, own] = /@(?:jest|vitest)-environment\s+([\w@./-]+)/.exec(read(file)) ?? [];
      const environment = own ?? general;
      if (/^(jest-environment-)?node$/.test(environment)) continue;
      asked.set(environment, [...(asked.get(environment) ?? []), ...(own ? [file] : [])]);
    }
    for (const [environment, where] of asked) {
      const place = where.length > 0 ? ` in ${where.join(", ")}` : "";
      const advice = `There is no DOM here. If the tests need none, ask for "node", as with --${name}=node.`;
      this.refuse(`the environment "${environment}"${place}`, advice);
    }
  }

  /** What was refused, and what was never read, unless it is `harmless` to the results. */
  unhonoured(harmless: RegExp): string[] {
    const unread = Object.entries(this.values).filter(
      ([name, value]) => !this.#read.has(name) && !harmless.test(name) && !isEmpty(value),
    );
    return [...this.#refusals, ...unread.map(([name]) => `${name}. Run without it.`)];
  }
}

export const anyOf = (names: string): RegExp => RegExp(`^(${words(names).join("|")})$`);
