import { tokensFor } from "../loop/briefing";
import { applyPatch } from "../tools/apply-patch";
import { editFile } from "../tools/edit-file";
import { jobTools } from "../tools/jobs";
import { listFiles } from "../tools/list-files";
import { preview } from "../tools/preview";
import { describeTables, queryTable } from "../tools/query-table";
import { readFile } from "../tools/read-file";
import { readTable } from "../tools/read-table";
import { runJs } from "../tools/run-js";
import { runPython } from "../tools/run-python";
import { searchFiles } from "../tools/search-files";
import { shell } from "../tools/shell";
import type { Offer, Tool } from "../tools/tool";
import { updatePlan } from "../tools/update-plan";
import { writeFile } from "../tools/write-file";
import type { Extension } from "./extension";

export const basicTools: Extension = {
  tools: (offer) => (offer.isSmall ? small(offer) : usual(offer)),
  // A small model is told each table's columns, which saves it a step that it would get wrong.
  async instructions(turn) {
    const { journal, setup, toolbox, models, model, files, signal } = turn;
    if (!models.isSmall(model()) || !toolbox.allows(queryTable, setup, journal.state)) return {};
    const text = await describeTables(files.latest, tokensFor(turn, 0.2, 1500), signal);
    return { tables: { text } };
  },
};

export const jobs: Extension = {
  tools: (offer) => (offer.isSmall ? [] : jobTools(offer)),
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
  ...runPython(offer),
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
];
