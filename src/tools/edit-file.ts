import * as z from "zod";
import { Failure } from "../base/failure";
import { MEGABYTE } from "../workspace/files";
import { filePath } from "../workspace/paths";
import { characterStart } from "./long-output";
import { inFileStyle, looseMatches, type Span } from "./loose-match";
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
    let replaced = 0;
    for (const { start, end } of spans) {
      if (start < copied) continue;
      replaced++;
      const matched = text.slice(start, end);
      const replacement = loose ? inFileStyle(new_text, old_text, matched) : new_text;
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

    const count = `${replaced} ${replaced === 1 ? "match" : "matches"}`;
    return {
      output: `Replaced ${count} in ${filePath(path)}${loose ? ", ignoring differences in spacing and punctuation" : ""}.`,
      files: { [filePath(path)]: edited },
    };
  },
});

const endingIn = (text: string): string | undefined => /\r\n?|\n/.exec(text)?.[0];

/** Models write "\n" whatever the file uses. */
const withEnding = (text: string, ending: string): string => text.replace(/\r\n?|\n/g, ending);

/** Exact but for line endings. Matches may overlap. */
function exactMatches(text: string, old: string): Span[] {
  const [first = "", ...rest] = old.split(/\r\n?|\n/);
  const endOfMatchAt = (start: number): number | undefined => {
    let end = start + first.length;
    for (const line of rest) {
      const ending = /^(\r\n?|\n)/.exec(text.slice(end, end + 2))?.[0];
      if (!ending || !text.startsWith(line, end + ending.length)) return undefined;
      end += ending.length + line.length;
    }
    return end;
  };
  const spans: Span[] = [];
  for (
    let start = text.indexOf(first);
    start >= 0 && start < text.length;
    start = text.indexOf(first, start + 1)
  ) {
    const end = characterStart(text, start) === start ? endOfMatchAt(start) : undefined;
    if (end !== undefined) spans.push({ start, end });
  }
  return spans;
}
