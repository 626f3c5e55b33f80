// read and mapfile.
import { decode, encode, NEWLINE } from "../../system/bytes";
import { type Options, readOptions } from "../../system/options";
import type { Input } from "../../system/streams";
import { sliceOf } from "../../text/characters";
import { keyOf, store } from "../arithmetic";
import { type Span, splitFields, textOf } from "../fields";
import { readReference } from "../parameters";
import type { Builtin, Shell } from "../shell";

const delimiterOf = (options: Options): number =>
  options.has("d") ? (encode(options.get("d") ?? "")[0] ?? 0) : NEWLINE;

export function setReference({ variables }: Shell, reference: string, value: string): void {
  const [name, subscript] = readReference(reference);
  store(variables, name, value, subscript && keyOf(variables, name, subscript));
}

async function readLine(
  input: Input,
  options: Options,
): Promise<{ text: string; isWhole: boolean }> {
  const delimiter = delimiterOf(options);
  const most = options.count("N") ?? options.count("n");
  let text = "";
  for (;;) {
    const bytes = (await input.line(delimiter)) ?? new Uint8Array();
    const isWhole = bytes.at(-1) === delimiter;
    text += decode(isWhole && !options.has("N") ? bytes.subarray(0, -1) : bytes);
    const wanted = most === undefined ? "" : sliceOf(text, 0, most);
    if (most !== undefined && [...wanted].length === most) {
      const left =
        encode(text).length - encode(wanted).length + Number(isWhole && !options.has("N"));
      input.unread(bytes.subarray(bytes.length - left));
      return { text: wanted, isWhole: true };
    }
    const goesOn = !options.has("r") && /(?<!\\)(\\\\)*\\$/.test(text);
    if (!isWhole || !(goesOn || options.has("N"))) return { text, isWhole };
    if (!options.has("N")) text = text.slice(0, -1);
  }
}

export const read: Builtin = async (call, shell) => {
  const options = readOptions(call.args, "r s e a= d= n= N= p= u=", { inOrder: true });
  const { text, isWhole } = await readLine(call.process.input(options.count("u")), options);
  call.status = Number(!isWhole);
  const line = text.replaceAll("\0", "");
  const spans = (options.has("r") ? [line] : line.split(/\\(.?)/su)).map(
    (text, index): Span => ({ kind: index % 2 ? "quoted" : "expanded", text }),
  );
  const separators = options.has("N") ? "" : shell.separators;
  const fields = splitFields(shell, spans, separators).map(textOf);
  const [array, names] = [options.get("a"), options.operands];
  if (array) return shell.variables.setArray(array, fields);
  if (names.length === 0) return shell.variables.set("REPLY", textOf(spans));
  if (fields.length > names.length)
    fields[names.length - 1] = restOf(textOf(spans), fields.slice(0, names.length - 1), separators);
  for (const [index, name] of names.entries()) setReference(shell, name, fields[index] ?? "");
};

/** What follows the fields, with its separators but without the spaces around it. */
function restOf(line: string, fields: string[], separators: string): string {
  const isSpace = (character = "x") =>
    " \t\n".includes(character) && separators.includes(character);
  let [start, end] = [0, line.length];
  function skipSpaces(): void {
    while (isSpace(line[start])) start++;
  }
  skipSpaces();
  for (const field of fields) {
    start += field.length;
    skipSpaces();
    if (separators.includes(line.charAt(start))) start++;
    skipSpaces();
  }
  while (isSpace(line[end - 1])) end--;
  return line.slice(start, end);
}

export const mapfile: Builtin = async (call, { variables }) => {
  const options = readOptions(call.args, "t d= n= s= u=", { inOrder: true });
  const [name = "MAPFILE"] = options.operands;
  const [input, delimiter] = [call.process.input(options.count("u")), delimiterOf(options)];
  const [skipped, most] = [options.count("s") ?? 0, options.count("n") || Infinity];
  const trims = options.has("t") || delimiter === 0;
  variables.setArray(name, []);
  for (let index = -skipped; index < most; index++) {
    const line = await input.line(delimiter);
    if (!line) return;
    const kept = trims && line.at(-1) === delimiter ? line.subarray(0, -1) : line;
    if (index >= 0) variables.set(name, decode(kept), `${index}`);
  }
};
