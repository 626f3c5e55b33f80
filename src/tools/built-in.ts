import { applyPatch } from "./apply-patch";
import { editFile } from "./edit-file";
import { factTools } from "./facts";
import { jobTools } from "./jobs";
import { listFiles } from "./list-files";
import { preview } from "./preview";
import { propose } from "./propose";
import { readFile } from "./read-file";
import { readTable } from "./read-table";
import { runJs } from "./run-js";
import { searchConversations } from "./search-conversations";
import { searchDocuments } from "./search-documents";
import { searchFiles } from "./search-files";
import { shell } from "./shell";
import type { Surroundings, Tool } from "./tool";
import { useSkill } from "./use-skill";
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
    readTable(surroundings),
    preview,
    ...jobTools(surroundings),
    ...(surroundings.has.memory ? [...factTools, searchConversations, propose] : []),
    ...(surroundings.has.skills ? [useSkill] : []),
    ...(surroundings.has.documents ? [searchDocuments] : []),
  ];
}
