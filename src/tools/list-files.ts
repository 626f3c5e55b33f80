import * as z from "zod";
import { formatSize } from "../workspace/files";
import { filesUnder } from "./files-under";
import { builtInTool } from "./tool";

export const listFiles = builtInTool({
  name: "list_files",
  description: "List the workspace's files with their sizes, at any depth.",
  input: z.object({
    path: z.string().optional().describe("A folder; the whole workspace by default"),
  }),
  async run({ path = "" }, { files }) {
    const { own, packageFolders } = await filesUnder(files, path);
    const lines = [
      ...own.map((file) => `${file.path} (${formatSize(file.size)})`),
      ...packageFolders.map((folder) => `${folder}/ (not listed; pass it as path to look inside)`),
    ];
    return { output: lines.join("\n") || "The workspace is empty." };
  },
});
