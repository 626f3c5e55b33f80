// The tools that belong to no feature.

import { factTools } from "../features/memory/tools/facts";
import { propose } from "../features/memory/tools/propose";
import { searchConversations } from "../features/memory/tools/search-conversations";
import { searchDocuments } from "../features/memory/tools/search-documents";
import { useSkill } from "../features/memory/tools/use-skill";
import { readLog } from "../features/processors/read-log";
import { changeAgent, readAgent } from "../features/processors/tools";
import { delegate } from "../features/subagents/tool";
import { applyPatch } from "../tools/apply-patch";
import { editFile } from "../tools/edit-file";
import { jobTools } from "../tools/jobs";
import { listFiles } from "../tools/list-files";
import { preview } from "../tools/preview";
import { queryTable } from "../tools/query-table";
import { readFile } from "../tools/read-file";
import { readTable } from "../tools/read-table";
import { runJs } from "../tools/run-js";
import { searchFiles } from "../tools/search-files";
import { shell } from "../tools/shell";
import type { Offer, Tool } from "../tools/tool";
import { updatePlan } from "../tools/update-plan";
import { writeFile } from "../tools/write-file";
import type { Extension } from "./extension";

export const basicTools: Extension = {
  tools: (offer) => (offer.isSmall ? small(offer) : usual(offer)),
};

export const jobs: Extension = {
  tools: (offer) => [
    ...(offer.isSmall ? [] : jobTools(offer)),
    ...(offer.state.usesMemory && !offer.isSmall
      ? [...factTools, searchConversations, propose]
      : []),
    ...(offer.state.instructions.skills ? [useSkill] : []),
    ...(offer.state.usesMemory && offer.state.instructions.documents ? [searchDocuments] : []),
  ],
};

const small = (offer: Offer): Tool[] => [
  ...(offer.state.instructions.tables ? [queryTable] : []),
  runJs(offer),
  readFile,
  writeFile,
  listFiles,
];

const usual = (offer: Offer): Tool[] => [
  runJs(offer),
  shell(offer),
  readFile,
  writeFile,
  editFile,
  applyPatch,
  listFiles,
  searchFiles,
  readTable(offer),
  preview,
  updatePlan,
  delegate(offer),
  readLog,
  readAgent,
  changeAgent,
];
