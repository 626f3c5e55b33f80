import * as z from "zod";
import { filePath } from "../workspace/paths";
import { builtInTool } from "./tool";

export const writeFile = builtInTool({
  name: "write_file",
  description: "Create a text file, or replace all of one. Folders are made as needed.",
  input: z.object({ path: z.string(), content: z.string() }),
  async run({ path, content }) {
    return { output: `Wrote ${filePath(path)}.`, files: { [filePath(path)]: content } };
  },
});
