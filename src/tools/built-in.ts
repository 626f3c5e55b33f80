import { changeAgent, readAgent } from "./agent";
import { applyPatch } from "./apply-patch";
import { delegate } from "./delegate";
import { editFile } from "./edit-file";
import { factTools } from "./facts";
import { jobTools } from "./jobs";
import { listFiles } from "./list-files";
import { preview } from "./preview";
import { propose } from "./propose";
import { queryTable } from "./query-table";
import { readFile } from "./read-file";
import { readLog } from "./read-log";
import { readTable } from "./read-table";
import { runJs } from "./run-js";
import { searchConversations } from "./search-conversations";
import { searchDocuments } from "./search-documents";
import { searchFiles } from "./search-files";
import { shell } from "./shell";
import type { Surroundings, Tool } from "./tool";
import { updatePlan } from "./update-plan";
import { useSkill } from "./use-skill";
import { writeFile } from "./write-file";

export function builtInTools(surroundings: Surroundings): Tool[] {
  return [
    ...(surroundings.isSmall ? small(surroundings) : usual(surroundings)),
    ...(surroundings.has.skills ? [useSkill] : []),
    ...(surroundings.has.documents ? [searchDocuments] : []),
  ];
}

const small = (surroundings: Surroundings): Tool[] => [
  ...(surroundings.has.tables ? [queryTable] : []),
  runJs(surroundings),
  readFile,
  writeFile,
  listFiles,
];

const usual = (surroundings: Surroundings): Tool[] => [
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
  updatePlan,
  delegate(surroundings),
  readLog,
  readAgent,
  changeAgent,
  ...jobTools(surroundings),
  ...(surroundings.has.memory ? [...factTools, searchConversations, propose] : []),
];
