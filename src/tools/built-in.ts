import { factTools } from "../features/memory/tools/facts";
import { propose } from "../features/memory/tools/propose";
import { searchConversations } from "../features/memory/tools/search-conversations";
import { searchDocuments } from "../features/memory/tools/search-documents";
import { useSkill } from "../features/memory/tools/use-skill";
import { readLog } from "../features/processors/read-log";
import { changeAgent, readAgent } from "../features/processors/tools";
import { delegate } from "../features/subagents/tool";
import { applyPatch } from "./apply-patch";
import { editFile } from "./edit-file";
import { jobTools } from "./jobs";
import { listFiles } from "./list-files";
import { preview } from "./preview";
import { queryTable } from "./query-table";
import { readFile } from "./read-file";
import { readTable } from "./read-table";
import { runJs } from "./run-js";
import { searchFiles } from "./search-files";
import { shell } from "./shell";
import type { Surroundings, Tool } from "./tool";
import { updatePlan } from "./update-plan";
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
