// awk's built-in functions, with the common ones of gawk.
import { unsupported } from "../../system/endings";
import { lengthOf, lower, sliceOf, upper } from "../../text/characters";
import type { Match } from "../../text/regex";
import { formatTime } from "../../time/format";
import { timeAt, zoneOf } from "../../time/zones";
import type { Parsing, Term } from "./terms";
import { Field, isTrue, toNumber, type Value } from "./values";

/** Each with the fewest and the most arguments that it takes. */
const ARITIES = `length 0 1,substr 2 3,index 2 2,split 2 3,sub 2 3,gsub 2 3,gensub 3 4,match 2 3,sprintf 1 999,
tolower 1 1,toupper 1 1,int 1 1,sqrt 1 1,exp 1 1,log 1 1,sin 1 1,cos 1 1,atan2 2 2,rand 0 0,srand 0 1,
close 1 1,fflush 0 1,asort 1 3,asorti 1 3,systime 0 0,strftime 0 3,mktime 1 2,strtonum 1 1,and 2 2,
or 2 2,xor 2 2,lshift 2 2,rshift 2 2,system 1 1`;
export const BUILT_IN = new Map(
  ARITIES.split(/,\s*/).map((entry) => {
    const [name = "", least, most] = entry.split(" ");
    return [name, { least: Number(least), most: Number(most) }];
  }),
);

const bitwise = (operate: (a: bigint, b: bigint) => bigint) => (a: number, b: number) =>
  Number(operate(BigInt(Math.trunc(a)), BigInt(Math.trunc(b))));
const MATH: Record<string, (a: number, b: number) => number> = {
  int: Math.trunc,
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
  sin: Math.sin,
  cos: Math.cos,
  atan2: Math.atan2,
  and: bitwise((a, b) => a & b),
  or: bitwise((a, b) => a | b),
  xor: bitwise((a, b) => a ^ b),
  lshift: bitwise((a, b) => a << b),
  rshift: bitwise((a, b) => a >> b),
};

export function builtIn(name: string, args: Term[], parsing: Parsing): Term {
  const { runtime, streams } = parsing;
  const { call } = runtime;
  const text = (index: number) => runtime.text(args[index]?.() ?? runtime.record);
  const number = (index: number) => toNumber(args[index]?.() ?? 0);
  const regex = (index: number) => runtime.regex(args[index]?.regex ?? text(index));
  const zone = (index: number) => zoneOf(isTrue(args[index]?.() ?? 0) ? "UTC" : call.env.TZ);
  function table(index: number) {
    const cell = args[index]?.cell?.();
    if (!cell) throw new Error(`${name}: argument ${index + 1} is not an array`);
    return cell.asTable(runtime.heap);
  }
  const math = MATH[name];
  if (math) return () => math(number(0), number(1));

  switch (name) {
    case "length":
      return () => args[0]?.cell?.().table?.entries.size ?? lengthOf(text(0));
    case "substr":
      return () => {
        const [whole, start] = [text(0), Math.max(0, Math.trunc(number(1)) - 1)];
        return sliceOf(whole, start, args[2] && start + Math.max(0, Math.trunc(number(2))));
      };
    case "index":
      return () => {
        const [whole = "", part = ""] = [text(0), text(1)].map((each) =>
          runtime.ignoresCase ? lower(each) : each,
        );
        const at = whole.indexOf(part);
        return at < 0 ? 0 : lengthOf(whole.slice(0, at)) + 1;
      };
    case "split":
      return () => {
        const separator = !args[2]
          ? runtime.setting("FS")
          : args[2].regex
            ? regex(2)
            : (args[2].regex ?? text(2));
        const parts = runtime.split(text(0), separator);
        return table(1).fill(runtime.asFields(parts));
      };
    case "sub":
    case "gsub":
      return () => {
        const [pattern, template, place] = [regex(0), text(1), args[2]?.place?.()];
        const fill = ([matched = ""]: Match) =>
          template.replace(/\\\\\\[\\&]|\\\\&|\\&|&/g, (code) =>
            code.length % 2 === 1
              ? code.slice(2, 3).replace("&", "\\") + matched
              : code.slice(code.length / 2),
          );
        const before = place ? runtime.text(place.get()) : text(2);
        const result = pattern.replace(before, fill, name === "sub" ? 1 : Infinity);
        if (result.count > 0 && !args[2]) runtime.record = result.text;
        else if (result.count > 0) place?.set(result.text);
        return result.count;
      };
    case "gensub":
      return () => {
        const [template, how] = [text(1), text(2)];
        const fill = (match: Match) =>
          template.replace(/\\(.)|&/gs, (_, code = "0") =>
            /\d/.test(code) ? (match[Number(code)] ?? "") : code,
          );
        const isChosen = (n: number) => /^g/i.test(how) || n === Math.max(1, toNumber(how));
        return regex(0).replace(text(3), (match, n) => (isChosen(n) ? fill(match) : undefined))
          .text;
      };
    case "match":
      return () => {
        const whole = text(0);
        const match = regex(1).find(whole);
        const start = match ? lengthOf(whole.slice(0, match.index)) + 1 : 0;
        runtime.global("RSTART").value = start;
        runtime.global("RLENGTH").value = match ? lengthOf(match[0]) : -1;
        if (!args[2]) return start;
        table(2).fill([]);
        for (const [index, group] of match?.entries() ?? [])
          if (group !== undefined) table(2).set(`${index}`, new Field(group));
        return start;
      };
    case "sprintf":
      return () => runtime.format(args.map((arg) => arg()));
    case "tolower":
      return () => lower(text(0));
    case "toupper":
      return () => upper(text(0));
    case "rand":
      return () => runtime.random.next();
    case "srand":
      return () => runtime.random.seed(args[0] ? number(0) : Math.floor(Date.now() / 1000));
    case "close":
      return () => streams.close(text(0));
    case "fflush":
      return () => {
        streams.flushFiles();
        return 0;
      };
    case "asort":
    case "asorti":
      return () => {
        const [source, byKey] = [table(0), name === "asorti"];
        const keys = source.keys(args[2] ? text(2) : byKey ? "@ind_str_asc" : "@val_type_asc");
        return table(args[1] ? 1 : 0).fill(
          keys.map((key): Value => (byKey ? key : source.get(key))),
        );
      };
    case "systime":
      return () => Math.floor(Date.now() / 1000);
    case "strftime":
      return () =>
        formatTime(
          args[0] ? text(0) : "%a %b %e %T %Z %Y",
          args[1] ? number(1) * 1000 : Date.now(),
          zone(2),
        );
    case "mktime":
      return () => {
        const [year = 0, month = 0, day, hour, minute, second = Number.NaN] = text(0)
          .trim()
          .split(/\s+/)
          .map(Number);
        const [reading, local] = [Date.UTC(year, month - 1, day, hour, minute, second), zone(1)];
        return Number.isNaN(reading)
          ? -1
          : (timeAt(reading, local) ?? reading - local.offset(reading - 864e5)) / 1000;
      };
    case "strtonum":
      return () => readNumber(text(0));
    default:
      throw unsupported(
        `${name}()`,
        "Print the commands and pipe them to bash, or use a while read loop.",
      );
  }
}

/** As in a program's text, where 0x1f is hexadecimal and 017 octal. */
export const readNumber = (text: string): number =>
  /^0([0-7]+|x[\da-f]+)$/i.test(text) ? Number(text.replace(/^0(?=\d)/, "0o")) : toNumber(text);
