// Turns the parser's words into text.
import { type HereDocBody, type ParsedScript, parse, type Word, type WordPart } from "unbash";
import { decode } from "../system/bytes";
import { Pipe } from "../system/streams";
import { unescaped } from "../text/escapes";
import { calculate } from "./arithmetic";
import { expandBraces } from "./braces";
import { matchFiles, type Span, splitFields, textOf } from "./fields";
import { expandParameter } from "./parameters";
import { checked, runToEnd } from "./scripts";
import type { Shell } from "./shell";

/** Text that needs no expansion. */
const PLAIN = /^[\w%+,./:=@-]+$/;
const FIRST_SUBSTITUTED_DESCRIPTOR = 63;

type Text = Pick<Word, "text" | "value" | "parts">;

/** A command's arguments, after every kind of expansion. */
export async function expandWords(shell: Shell, words: readonly Text[]): Promise<string[]> {
  const results: string[] = [];
  for (const word of words) {
    const hasBraces = word.parts?.some(({ type }) => type === "BraceExpansion");
    for (const each of hasBraces ? expandBraces(word.text).flatMap(readWord) : [word]) {
      if (PLAIN.test(each.text)) results.push(each.text);
      else {
        for (const field of splitFields(shell, await expandWord(shell, each)))
          for (const name of matchFiles(shell, field)) results.push(name);
      }
      shell.process.limits.checkEntries(results.length);
    }
  }
  return results;
}

/** One word, with no splitting and no file names. */
export const expandText = async (shell: Shell, word: Text): Promise<string> =>
  textOf(await expandWord(shell, word));

function firstCommand(source: string) {
  const command = parse(source).commands[0]?.command;
  return command?.type === "Command" ? command : undefined;
}

export function readWord(text: string): Text[] {
  if (PLAIN.test(text)) return [{ text, value: text }];
  const args = firstCommand(`: ${text.replace(/^#/, "\\#")}`)?.args ?? [];
  return args.filter((arg) => arg.type === "Word");
}

export async function expandWord(shell: Shell, word: Text, quoted = false): Promise<Span[]> {
  const { text, value } = word;
  const spans = await expandParts(shell, word.parts ?? [{ type: "Literal", text, value }], quoted);
  const [first] = spans;
  const [tilde] = (first?.kind === "typed" && /^~[+-]?(?=\/|$)/.exec(text)) || [];
  if (!tilde || !first) return spans;
  const folder = shell.variables.get({ "~+": "PWD", "~-": "OLDPWD" }[tilde] ?? "HOME") ?? tilde;
  const rest = { ...first, text: first.text.slice(tilde.length) };
  return [{ kind: "quoted", text: folder }, rest, ...spans.slice(1)];
}

type Part = WordPart | { type: "Literal"; text: string; value: string };

async function expandParts(shell: Shell, parts: readonly Part[], quoted: boolean): Promise<Span[]> {
  const spans: Span[] = [];
  let size = 0;
  for (const part of parts) {
    for (const span of await expandPart(shell, part, quoted)) {
      spans.push(span);
      size += span.text.length;
    }
    shell.process.limits.hold(size);
  }
  return spans;
}

/** Text outside quotes, where a backslash quotes one character. */
function typed(text: string): Span[] {
  return text.split(/\\(.)/su).flatMap((piece, index): Span[] => {
    if (index % 2 === 0) return piece ? [{ kind: "typed", text: piece }] : [];
    return piece === "\n" ? [] : [{ kind: "quoted", text: piece }];
  });
}

async function expandPart(shell: Shell, part: Part, quoted: boolean): Promise<Span[]> {
  const kind = quoted ? "quoted" : "expanded";
  const expand = (word: Word, isQuoted = false) => expandWord(shell, word, isQuoted);
  const around = async (open: string, parts: readonly Part[], close: string) => [
    ...typed(open),
    ...(await expandParts(shell, parts, quoted)),
    ...typed(close),
  ];
  switch (part.type) {
    case "Literal":
      return quoted ? [{ kind, text: part.value }] : typed(part.text);
    case "SingleQuoted":
      return [{ kind: "quoted", text: quoted ? part.text : part.value }];
    case "AnsiCQuoted": {
      const [text = ""] = unescaped(part.text.slice(2, -1), "$''").split("\0");
      return [{ kind: "quoted", text }];
    }
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.length > 0
        ? expandParts(shell, part.parts, true)
        : [{ kind: "quoted", text: "" }];
    case "Glob":
      return part.parts ? around("[", part.parts, "]") : typed(part.text);
    case "ExtendedGlob":
      return part.parts ? around(`${part.operator}(`, part.parts, ")") : typed(part.text);
    case "BraceExpansion":
      return part.parts ? around("{", part.parts, "}") : typed(part.text);
    case "SimpleExpansion":
      return expandParameter(
        shell,
        { text: part.text, parameter: part.text.slice(1) },
        quoted,
        expand,
      );
    case "ParameterExpansion":
      return expandParameter(shell, part, quoted, expand);
    case "ArithmeticExpansion": {
      const text = part.text.startsWith("$[") ? part.text.slice(2, -1) : part.text.slice(3, -2);
      return [{ kind, text: `${await expandArithmetic(shell, text)}` }];
    }
    case "CommandExpansion":
      if (part.text.startsWith("${")) throw new Error(`${part.text}: bad substitution`);
      return [{ kind, text: await substituteCommand(shell, checked(part.script, shell.source)) }];
    case "ProcessSubstitution": {
      const script = checked(part.script, shell.source);
      return [{ kind: "quoted", text: substituteProcess(shell, script, part.operator) }];
    }
  }
}

/** A here-document's text. `tidy` is given what was typed, and not what expansions give. */
export async function expandBody(
  shell: Shell,
  { text, parts }: Pick<HereDocBody, "text" | "parts">,
  tidy: (typed: string, isFirst: boolean) => string,
): Promise<string> {
  const tidied = (parts ?? [{ type: "Literal", text }]).map((part, index): Part => {
    if (part.type !== "Literal") return part;
    const value = tidy(part.text, index === 0).replace(/\\(?:([$`\\])|\n)/g, "$1");
    return { type: "Literal", text: part.text, value };
  });
  return textOf(await expandParts(shell, tidied, true));
}

/** Expands text as if it stood in double quotes, and drops those that it has. */
export async function expandQuoted(shell: Shell, text: string): Promise<string> {
  if (!/[$`"]/.test(text)) return text;
  const [document] = firstCommand(`: <<END_OF_TEXT\n${text}\nEND_OF_TEXT`)?.redirects ?? [];
  if (document?.type !== "HereDoc") throw new Error(`${text}: syntax error`);
  return (await expandBody(shell, document.body, (piece) => piece.replaceAll('"', ""))).slice(
    0,
    -1,
  );
}

export const expandArithmetic = async (shell: Shell, text: string): Promise<bigint> =>
  calculate(shell.variables, await expandQuoted(shell, text));

async function substituteCommand(shell: Shell, script: ParsedScript): Promise<string> {
  const child = shell.fork();
  const pipe = new Pipe(shell.process.limits);
  child.process.streams.set(1, pipe);
  if (!shell.options.has("inherit_errexit")) child.options.delete("errexit");
  const ending = runToEnd(child, async () => {
    const only = script.commands.length === 1 ? script.commands[0]?.command : undefined;
    const [redirect, ...others] = only?.type === "Command" && !only.name ? only.prefix : [];
    if (redirect?.type !== "Redirect" || redirect.operator !== "<" || others.length > 0)
      return child.system.evaluate(child, script);
    // $(<file)
    return child.system.invoke(child, [
      "cat",
      ...(await expandWords(child, [redirect.target ?? []].flat())),
    ]);
  }).finally(() => pipe.end());
  const text = decode(await pipe.input.all());
  shell.status = shell.substitutionStatus = await ending;
  if (text.includes("\0")) shell.process.complain("bash: warning: ignored null byte in $(…)");
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end).replaceAll("\0", "");
}

function substituteProcess(shell: Shell, script: ParsedScript, operator: "<" | ">"): string {
  const { streams, limits } = shell.process;
  const [child, pipe] = [shell.fork(true), new Pipe(limits)];
  let descriptor = FIRST_SUBSTITUTED_DESCRIPTOR;
  while (streams.has(descriptor)) descriptor--;
  const reads = operator === "<";
  streams.set(descriptor, reads ? pipe.input : pipe);
  child.process.streams.set(reads ? 1 : 0, reads ? pipe : pipe.input);
  const ending = runToEnd(child, () => child.system.evaluate(child, script)).finally(() =>
    reads ? pipe.end() : pipe.leave(),
  );
  shell.closers.push(() => {
    streams.delete(descriptor);
    if (reads) pipe.leave();
    else pipe.end();
    return ending;
  });
  return `/dev/fd/${descriptor}`;
}
