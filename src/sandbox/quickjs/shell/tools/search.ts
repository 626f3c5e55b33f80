// What grep and rg share: finding the lines of one input, and printing them with their context.
import { encode } from "../system/bytes";
import type { Call } from "../system/call";
import type { Options } from "../system/options";
import type { Input } from "../system/streams";
import { KEEP } from "../text/perl-regex";
import { endOf, type Match, type Regex } from "../text/regex";

export interface Search {
  regex: Regex;
  /** Quicker than the regex, if there is such a thing. */
  test?(line: string): boolean;
  /** These are read, under grep's letters: v c l L q o n b m A B C Z a I. */
  options: Options;
  showsNames: boolean;
  /** rg prints no count of 0, counts each match of -o, and shows lines that are not UTF-8. */
  isRipgrep?: boolean;
  replace?(match: Match): string;
  /** Set as the search goes. */
  hasFound?: boolean;
  hasPrinted?: boolean;
}

export const SEARCH_OPTIONS = `e|regexp= f|file= F|fixed-strings i|ignore-case v|invert-match w|word-regexp
  x|line-regexp c|count l|files-with-matches q|quiet|silent o|only-matching n|line-number b|byte-offset
  m|max-count= A|after-context= B|before-context= C|context= H|with-filename a|text line-buffered`;

/** Those of -e and -f, or else the first operand, which is then taken away. */
export async function readPatterns(call: Call, options: Options): Promise<string[]> {
  const given = options.has("e", "f") ? options.all("e") : options.operands.splice(0, 1);
  if (given.length === 0 && !options.has("f")) throw new Error("give a pattern");
  const listed = options.has("f") ? await call.allLines(...options.all("f")) : [];
  return given.flatMap((pattern) => pattern.split("\n")).concat(listed);
}

interface Line {
  text: string;
  number: number;
  offset: number;
}

export async function search(call: Call, job: Search, input: Input, name: string): Promise<void> {
  const { regex, options, test = (line) => regex.test(line) } = job;
  const { delimiter } = call;
  const [inverts, onlyMatches, numbers, offsets, isText] = [..."vonba"].map((letter) =>
    options.has(letter),
  );
  const [before = 0, after = 0] = ["B", "A"].map(
    (letter) => options.count(letter) ?? options.count("C"),
  );
  const isSilent = options.has("q", "l", "L", "c");
  const most = options.has("q", "l", "L") ? 1 : (options.count("m") ?? Infinity);
  const hasContext = options.has("A", "B", "C") && !options.has("no-group-separator");
  /** Lines that do not match need not even be counted. */
  const skipsBlocks = !options.has(..."vnbABC");
  const label = (sign: string) => name + (options.has("Z") ? "\0" : sign);
  let [count, number, offset, owed, lastShown] = [0, 0, 0, 0, -1];
  let [isBinary, hasHidden] = [false, false];
  let printed = "";
  const waiting: Line[] = [];

  function put(line: Line, sign: string, text: string, skipped = ""): void {
    if (!isText && (isBinary || !(job.isRipgrep || call.bytewise || text.isWellFormed()))) {
      hasHidden = true;
      return;
    }
    if (job.showsNames) printed += label(sign);
    if (numbers) printed += line.number + sign;
    if (offsets) printed += line.offset + encode(skipped).length + sign;
    printed += text + delimiter;
  }

  function show(line: Line, sign: ":" | "-"): void {
    const { text } = line;
    if (hasContext && job.hasPrinted && line.number !== lastShown + 1 && !isBinary)
      printed += "--\n";
    [job.hasPrinted, lastShown] = [true, line.number];
    if (!onlyMatches) put(line, sign, job.replace ? regex.replace(text, job.replace).text : text);
    for (const match of onlyMatches ? regex.findAll(text) : []) {
      const start = match.indices?.groups?.[KEEP]?.[0] ?? match.index;
      const part = job.replace?.(match) ?? text.slice(start, endOf(match));
      if (part) put(line, sign, part, text.slice(0, start));
    }
  }

  let matches = 0;
  for await (const block of most > 0 ? input.blocks(delimiter.charCodeAt(0)) : []) {
    const text = call.decode(block);
    isBinary ||= !isText && delimiter === "\n" && text.includes("\0");
    if (isBinary && options.has("I")) break;
    if (skipsBlocks && !regex.mayMatch(text)) continue;
    let passed = 0;
    for (const line of call.split(isBinary ? text.replaceAll("\0", "\n") : text)) {
      if (count >= most && owed === 0) {
        // The rest is for the next command.
        input.unread(block.subarray(encode(text.slice(0, passed)).length));
        break;
      }
      passed += line.length + 1;
      number++;
      if (count < most && test(line) !== inverts) {
        count++;
        if (isSilent) matches += job.isRipgrep && onlyMatches ? [...regex.findAll(line)].length : 1;
        else {
          for (const earlier of waiting.splice(0)) show(earlier, "-");
          show({ text: line, number, offset }, ":");
          owed = after;
        }
      } else if (owed > 0) {
        owed--;
        show({ text: line, number, offset }, "-");
      } else if (before > 0 && waiting.push({ text: line, number, offset }) > before)
        waiting.shift();
      if (offsets) offset += encode(line).length + 1;
    }
    await call.print(printed);
    printed = "";
    if ((count >= most && owed === 0) || (isBinary && hasHidden)) break;
  }

  if (count > 0) job.hasFound = true;
  if (options.has("q")) return;
  if (options.has("l", "L")) await call.print(count > 0 === options.has("l") ? label("\n") : "");
  else if (options.has("c") && (count > 0 || !job.isRipgrep))
    await call.print(`${job.showsNames ? label(":") : ""}${matches}\n`);
  if (hasHidden && !options.has("I"))
    call.process.complain(`${call.name}: ${name}: binary file matches. Use -a to see the lines.`);
}
