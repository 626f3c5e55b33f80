import * as z from "zod";
import { Failure } from "../base/failure";
import { MEGABYTE } from "../workspace/files";
import { filePath } from "../workspace/paths";
import { looseMatches, reindent, type Span } from "./loose-match";
import { builtInTool } from "./tool";

/** A loose search of more than this would hold up the page. */
const MAX_LOOSE_LENGTH = 2 * MEGABYTE;

export const editFile = builtInTool({
  name: "edit_file",
  description:
    "Replace a piece of text in a file. Give enough of old_text for it to match one place.",
  input: z.object({
    path: z.string(),
    old_text: z.string().min(1),
    new_text: z.string(),
    replace_all: z.boolean().optional().describe("Replace every match"),
  }),
  async run({ path, old_text, new_text, replace_all }, { files }) {
    const text = await files.readText(path);
    const exact = exactMatches(text, old_text);
    const loose = exact.length === 0 && text.length <= MAX_LOOSE_LENGTH;
    const spans = loose ? looseMatches(text, old_text) : exact;

    if (spans.length === 0) {
      throw new Failure(
        "no_match",
        `old_text is not in ${path}. Read the file, and copy the text exactly.`,
      );
    }
    if (spans.length > 1 && !replace_all) {
      throw new Failure(
        "many_matches",
        `old_text matches ${spans.length} places in ${path}. Include more of the lines around it, or set replace_all.`,
      );
    }

    const fileEnding = endingIn(text) ?? "\n";
    let edited = "";
    let copied = 0;
    for (const { start, end } of spans) {
      const matched = text.slice(start, end);
      const replacement = loose ? reindent(new_text, old_text, matched) : new_text;
      edited +=
        text.slice(copied, start) + withEnding(replacement, endingIn(matched) ?? fileEnding);
      copied = end;
    }
    edited += text.slice(copied);
    if (edited === text)
      throw new Failure(
        "no_change",
        "The edit changes nothing: the file already has new_text there.",
      );

    const count = `${spans.length} ${spans.length === 1 ? "match" : "matches"}`;
    return {
      output: `Replaced ${count} in ${filePath(path)}${loose ? ", ignoring differences in spacing and punctuation" : ""}.`,
      files: { [filePath(path)]: edited },
    };
  },
});

const endingIn = (text: string): string | undefined => /\r\n?|\n/.exec(text)?.[0];

/** Models write "\n" whatever the file uses. */
const withEnding = (text: string, ending: string): string => text.replace(/\r\n?|\n/g, ending);

function exactMatches(text: string, old: string): Span[] {
  const inFileStyle = withEnding(old, endingIn(text) ?? "\n");
  const wanted = text.includes(inFileStyle) ? inFileStyle : old;
  const spans: Span[] = [];
  for (
    let start = text.indexOf(wanted);
    start >= 0;
    start = text.indexOf(wanted, start + wanted.length)
  ) {
    spans.push({ start, end: start + wanted.length });
  }
  return spans;
}
