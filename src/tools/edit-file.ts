import * as z from "zod";
import { Failure } from "../base/failure";
import { filePath } from "../workspace/paths";
import { builtInTool } from "./tool";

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
    // Models write "\n" whatever the file uses.
    const ending = /\r?\n/.exec(text)?.[0] ?? "\n";
    const inFileStyle = (piece: string): string => piece.replace(/\r?\n/g, ending);
    const around = text.split(text.includes(old_text) ? old_text : inFileStyle(old_text));
    const matches = around.length - 1;

    if (matches === 0) {
      throw new Failure(
        "no_match",
        `old_text is not in ${path}. Read the file, and copy the text exactly.`,
      );
    }
    if (matches > 1 && !replace_all) {
      throw new Failure(
        "many_matches",
        `old_text matches ${matches} places in ${path}. Include more of the lines around it, or set replace_all.`,
      );
    }
    const edited = around.join(inFileStyle(new_text));
    if (edited === text) throw new Failure("no_change", "old_text and new_text are the same.");
    return {
      output: `Replaced ${matches} ${matches === 1 ? "match" : "matches"} in ${filePath(path)}.`,
      files: { [filePath(path)]: edited },
    };
  },
});
