import { applyPatch } from "./apply-patch";
import { editFile } from "./edit-file";
import { jobTools } from "./jobs";
import { listFiles } from "./list-files";
import { readFile } from "./read-file";
import { runJs } from "./run-js";
import { searchFiles } from "./search-files";
import { shell } from "./shell";
import type { Surroundings, Tool } from "./tool";
import { writeFile } from "./write-file";

export function builtInTools(surroundings: Surroundings): Tool[] {
  return [
    runJs(surroundings),
    shell(surroundings),
    readFile,
    writeFile,
    editFile,
    applyPatch,
    listFiles,
    searchFiles,
    ...jobTools(surroundings),
  ];
}
