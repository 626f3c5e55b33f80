import * as z from "zod";
import { builtInTool } from "./tool";

export const readTable = builtInTool({
  name: "read_table",
  description: "",
  input: z.object({ path: z.string() }),
  run: () => Promise.reject(new Error("Not built yet.")),
});
