import * as z from "zod";
import { Failure } from "../base/failure";
import { isDocumentPath } from "../documents/formats";
import { filePath } from "../workspace/paths";
import { builtInTool } from "./tool";

export const writeFile = builtInTool({
  name: "write_file",
  description: "Create a text file, or replace all of one. Folders are made as needed.",
  input: z.object({ path: z.string(), content: z.string() }),
  async run({ path, content }) {
    // read_file gives such a file as text, which must not be written back over it.
    if (isDocumentPath(path) && !content.startsWith("%PDF-"))
      throw new Failure(
        "bad_input",
        `Nothing was written, since ${path} cannot be plain text. Make or change it with code and a package, or write a .md file.`,
      );
    return { output: `Wrote ${filePath(path)}.`, files: { [filePath(path)]: content } };
  },
});
