// Runs IronCalc, which is given only the formulas to calculate and the cells that they read.

import { utils } from "@e965/xlsx";
import init, { Model } from "@ironcalc/wasm";
import type { Place } from "./book";
import { engineUrl } from "./engine-url";
import { sheetName } from "./translate";

export type Result = number | string | boolean | { error: string };

const TYPES = { number: 1, boolean: 4, error: 16 };

export interface Job {
  sheetCount: number;
  values: Iterable<[Place, Result]>;
  /** Each after those that it reads. A stop is calculated before any that comes later. */
  formulas: { place: Place; code: string; isStop: boolean }[];
}

let loaded: Promise<unknown> | undefined;

async function load(): Promise<void> {
  const response = await fetch(engineUrl() ?? "");
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  // Streaming would fail on hosts that serve wasm with the wrong content type.
  await init({ module_or_path: await response.arrayBuffer() });
}

/** A result for each formula. */
export async function runEngine({ sheetCount, values, formulas }: Job): Promise<Result[]> {
  loaded ??= load();
  await loaded.catch((error) => {
    loaded = undefined;
    throw error;
  });
  const model = new Model("book", "en", new Intl.DateTimeFormat().resolvedOptions().timeZone, "en");
  model.pauseEvaluation();
  // The engine starts at the first sheet, and recurses into what a formula reads until its stack
  // overflows. So that sheet lists the stops. And it gives out a number's every digit only as text,
  // so each sheet has a twin that turns its results into text.
  for (let sheet = 0; sheet < 2 * sheetCount; sheet++) {
    model.newSheet();
    model.renameSheet(sheet + 1, sheetName(sheet));
  }
  const at = ({ sheet, r, c }: Place, skipped = 0) => [1 + skipped + sheet, r + 1, c + 1] as const;
  for (const [place, value] of values) model.setUserInput(...at(place), inputFor(value));
  let stops = 0;
  for (const { place, code, isStop } of formulas) {
    const link = `=${sheetName(place.sheet)}!${utils.encode_cell(place)}&""`;
    model.setUserInput(...at(place), code);
    model.setUserInput(...at(place, sheetCount), link);
    if (isStop) model.setUserInput(0, ++stops, 1, link);
  }
  model.evaluate();

  const results = formulas.map(({ place }): Result => {
    const type = model.getCellType(...at(place));
    const text = model.getFormattedCellValue(...at(place, sheetCount));
    if (type === TYPES.error) return { error: text };
    return type === TYPES.number
      ? Number(text) + 0
      : type === TYPES.boolean
        ? /true/i.test(text)
        : text;
  });
  model.free();
  return results;
}

function inputFor(value: Result): string {
  if (typeof value === "object")
    return /^#(DIV|N.A|NU|REF|NAME)/.test(value.error) ? value.error : "#VALUE!";
  return typeof value === "string" ? (value ? `'${value}` : '=""') : String(value);
}
