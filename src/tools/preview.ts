import * as z from "zod";
import { builtInTool } from "./tool";

export const preview = builtInTool({
  name: "preview",
  description: "",
  input: z.object({ path: z.string() }),
  run: () => Promise.reject(new Error("Not built yet.")),
});
