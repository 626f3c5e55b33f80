import { unsupported } from "./endings";

export class Options {
  /** In the order given, each under its first name. */
  readonly given: [name: string, value: string][] = [];
  readonly operands: string[] = [];

  has(...names: string[]): boolean {
    return this.given.some(([name]) => names.includes(name));
  }

  all(name: string): string[] {
    return this.given.filter(([given]) => given === name).map(([, value]) => value);
  }

  get(name: string): string | undefined {
    return this.all(name).at(-1);
  }

  /** Of options that override each other, the one that came last. */
  last(...names: string[]): string | undefined {
    return this.given.findLast(([name]) => names.includes(name))?.[0];
  }

  count(name: string): number | undefined {
    const value = this.get(name);
    return value === undefined ? undefined : readCount(value);
  }
}

/** A whole number, perhaps with a unit such as K or MB. */
export function readCount(text: string): number {
  const [, digits, unit, base] = /^\s*\+?(\d+)(?:([kKmMG])(B|iB)?)?$/.exec(text) ?? [];
  if (!digits) throw new Error(`invalid number: '${text}'`);
  const power = unit ? "KMG".indexOf(unit.toUpperCase()) + 1 : 0;
  return Number(digits) * (base === "B" ? 1000 : 1024) ** power;
}

interface Manner {
  /** The option that `-5` gives a value to. */
  digits?: string;
  /** Options end at the first operand. */
  inOrder?: boolean;
  /** What to do about an option that is missing. */
  advice?: string;
}

/**
 * Reads arguments as GNU's getopt does, and refuses any option that `grammar` lacks. In
 * "n|lines= v i?", -n and --lines take a value, -v takes none, and -i takes one that is attached.
 */
export function readOptions(args: string[], grammar: string, manner: Manner = {}): Options {
  const known = grammar
    .split(/\s+/)
    .filter(Boolean)
    .map((entry) => ({ names: entry.replace(/[=?]$/, "").split("|"), mark: entry.at(-1) }));
  const spell = (name = "") => (name.length > 1 ? `--${name}` : `-${name}`);
  const options = new Options();
  const rest = args.toReversed();

  /** Tells whether the option takes a value. */
  function add(name: string, attached: string | undefined): boolean {
    const { names: [first] = [], mark } = known.find(({ names }) => names.includes(name)) ?? {};
    if (first === undefined) {
      const list = known.map(({ names }) => spell(names[0])).join(" ") || "no options";
      const advice = manner.advice ?? "For more, use node.";
      throw unsupported(`the option ${spell(name)}`, `It takes ${list}. ${advice}`);
    }
    const value = mark === "=" ? (attached ?? rest.pop()) : (attached ?? "");
    if (value === undefined) throw new Error(`the option ${spell(name)} needs a value`);
    options.given.push([first, value]);
    return mark === "=" || mark === "?";
  }

  for (let arg = rest.pop(); arg !== undefined; arg = rest.pop()) {
    if (arg === "--") break;
    if (!/^-./s.test(arg)) {
      options.operands.push(arg);
      if (manner.inOrder) break;
    } else if (arg.startsWith("--")) {
      const [name = "", value] = arg.slice(2).split(/=(.*)/s);
      add(name, value);
    } else {
      for (const { 0: name, index } of arg.slice(1).matchAll(manner.digits ? /\d+|./gs : /./gs)) {
        if (manner.digits && /\d/.test(name)) add(manner.digits, name);
        else if (add(name, arg.slice(index + 2) || undefined)) break;
      }
    }
  }
  for (const arg of rest.reverse()) options.operands.push(arg);
  return options;
}

/** The operands, if there are `least` to `most` of them. */
export function operandsOf({ operands }: Options, least: number, most = Infinity): string[] {
  if (operands.length < least) throw new Error("missing operand");
  if (operands.length > most) throw new Error(`extra operand '${operands[most]}'`);
  return operands;
}
