// Reads a sed script into a flat list of commands.
import { unsupported } from "../../system/endings";
import { readBracket } from "../../text/brackets";
import { Regex } from "../../text/regex";
import { readCode, type Syntax } from "../../text/regex-syntax";
import { type Replacement, readReplacement } from "./replacement";

export type Address =
  | { type: "line" | "more" | "multiple"; count: number }
  | { type: "step"; first: number; step: number }
  | { type: "last" }
  /** Without a regex, the last one that was used. */
  | { type: "match"; regex?: Regex };

export interface Substitution {
  regex?: Regex;
  replacement: Replacement;
  /** The first match to replace. */
  nth: number;
  isGlobal: boolean;
  prints: boolean;
}

export interface Command {
  name: string;
  from?: Address;
  to?: Address;
  isNegated: boolean;
  /** A label, a file's name, a number, or the text to add. */
  text: string;
  /** Where a branch goes, or where a block ends. */
  target?: number;
  substitution?: Substitution;
  swaps?: Map<string, string>;
}

export function readScript(script: string, syntax: Syntax): Command[] {
  let at = 0;
  function take(pattern: RegExp): string {
    const [found = ""] = pattern.exec(script.slice(at)) ?? [];
    at += found.length;
    return found;
  }

  /** Up to the delimiter, which a backslash or, in a regex, brackets make plain. */
  function delimited(delimiter: string, isRegex: boolean): string {
    let text = "";
    while (!script.startsWith(delimiter, at)) {
      if (at >= script.length || (isRegex && script[at] === "\n"))
        throw new Error(`unterminated command in '${script}'`);
      const bracket =
        isRegex &&
        script[at] === "[" &&
        readBracket(script, at + 1, "^", (rest) => readCode(rest, "sed"));
      const piece = script.slice(at, bracket ? bracket.end : at + (script[at] === "\\" ? 2 : 1));
      at += piece.length;
      text += piece === `\\${delimiter}` && (isRegex || delimiter !== "&") ? delimiter : piece;
    }
    at += delimiter.length;
    return text;
  }

  function regexOf(text: string, flags: string): Regex | undefined {
    if (!text && /[im]/i.test(flags)) throw new Error("cannot specify modifiers on empty regexp");
    const manner = { ...syntax, multiline: /m/i.test(flags) };
    return text ? Regex.posix(text, manner, /i/i.test(flags) ? "i" : "") : undefined;
  }

  function address(): Address | undefined {
    const [first, step] = take(/^\d+(~\d+)?/).split("~");
    if (step && Number(step) > 0) return { type: "step", first: Number(first), step: Number(step) };
    if (first) return { type: "line", count: Number(first) };
    if (take(/^\$/)) return { type: "last" };
    const delimiter = take(/^(\/|\\.)/).at(-1);
    return delimiter
      ? { type: "match", regex: regexOf(delimited(delimiter, true), take(/^[IM]*/)) }
      : undefined;
  }

  function rangeEnd(): Address {
    const relative = take(/^[+~]\d+/);
    const found = relative
      ? ({
          type: relative[0] === "+" ? "more" : "multiple",
          count: Number(relative.slice(1)),
        } as const)
      : address();
    if (!found) throw new Error("unexpected ','");
    return found;
  }

  function addedText(): string {
    take(/^[ \t]*/);
    const start = take(/^\\([ \t]*\n)?/);
    const text = take(/^(?:\\.|[^\\\n])*/s);
    if (!start && !text) throw new Error("expected \\ after 'a', 'c' or 'i'");
    if (!text && at >= script.length) return "";
    return `${withoutEscapes(text)}\n`;
  }

  function substitute(command: Command): void {
    const delimiter = take(/^[^\\\n]/u) || "/";
    const [pattern, template] = [delimited(delimiter, true), delimited(delimiter, false)];
    const flags = take(/^[gpiImMe\d ]*/);
    if (flags.includes("e")) throw unsupported("the flag e", "Pipe the output to bash.");
    const regex = regexOf(pattern, flags);
    const nth = Number(/\d+/.exec(flags)?.[0] ?? 1);
    const replacement = readReplacement(template, regex);
    command.substitution = {
      regex,
      replacement,
      nth,
      isGlobal: flags.includes("g"),
      prints: flags.includes("p"),
    };
    if (take(/^w[ \t]*/)) command.text = take(/^.*/);
  }

  function swapsOf(): Map<string, string> {
    const delimiter = take(/^[^\\\n]/u) || "/";
    const [from = [], to = []] = [0, 1].map(() => [...withoutEscapes(delimited(delimiter, false))]);
    if (from.length !== to.length) throw new Error("strings for 'y' are of different lengths");
    return new Map(from.map((character, index) => [character, to[index] ?? ""]));
  }

  function command(): Command {
    const from = address();
    const to = from && take(/^[ \t]*,[ \t]*/) ? rangeEnd() : undefined;
    if (from?.type === "line" && from.count === 0 && to?.type !== "match")
      throw new Error("invalid use of line address 0");
    const isNegated = take(/^[ \t!]*/).includes("!");
    const name = take(/^./);
    const found: Command = { name, from, to, isNegated, text: "" };
    if (!/^[{}=:abcdDFgGhHilnNpPqQrRstTwWxyz]$/.test(name))
      throw name === "e"
        ? unsupported("the command e", "Pipe the output to bash.")
        : new Error(`unknown command: '${name}'`);
    if ("aic".includes(name)) found.text = addedText();
    else if (":btT".includes(name))
      found.text = take(name === ":" ? /^[ \t]*[^\s;]*/ : /^[ \t]*[^\s;}]*/).trim();
    else if ("rRwW".includes(name)) found.text = take(/^.*/).trimStart();
    else if ("qQl".includes(name)) found.text = take(/^[ \t]*\d*/).trim();
    else if (name === "s") substitute(found);
    else if (name === "y") found.swaps = swapsOf();
    if (!"{:".includes(name) && !/^[ \t]*([;\n}#]|$)/.test(script.slice(at)))
      throw new Error(`extra characters after the command '${name}': ${script.slice(at, at + 20)}`);
    return found;
  }

  const commands: Command[] = [];
  const open: Command[] = [];
  for (take(/^(\s|;|#.*)*/); at < script.length; take(/^(\s|;|#.*)*/)) {
    const next = command();
    if (next.name === "{") open.push(next);
    if (next.name === "}") {
      const block = open.pop();
      if (!block) throw new Error("unexpected '}'");
      block.target = commands.length;
    }
    commands.push(next);
  }
  if (open.length > 0) throw new Error("unmatched '{'");
  for (const branch of commands.filter(({ name }) => "btT".includes(name))) {
    branch.target = branch.text
      ? commands.findIndex(({ name, text }) => name === ":" && text === branch.text)
      : commands.length;
    if (branch.target < 0) throw new Error(`can't find label for jump to '${branch.text}'`);
  }
  return commands;
}

const withoutEscapes = (text: string): string =>
  text.replace(
    /\\(?:x[\da-f]{1,2}|[od]\d{1,3}|.)/gis,
    (code) => readCode(code, "sed")?.[0] ?? code.slice(1),
  );
