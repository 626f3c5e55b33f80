// Which formulas read which cells.
import {
  type Area,
  type Book,
  cornerOf,
  type Formula,
  holds,
  keyOf,
  overlap,
  placesIn,
  sizeOf,
} from "./book";
import type { Node } from "./parse";
import { areasReadBy, meaningOrUnknown } from "./references";

/** A range is listed under each block of this many rows that it touches, in each of its columns. */
const BLOCK = 64;

/** Cells that formulas read. Many formulas may share one. */
export interface Input {
  area: Area;
  readers: Formula[];
}

export class Dependents {
  readonly meanings = new Map<Formula, Node>();
  readonly #inputs = new Map<Formula, Input[]>();
  readonly #all = new Map<string, Input>();
  readonly #blocks = new Map<number, Input[]>();
  readonly #readingAnything: Formula[] = [];

  constructor(readonly book: Book) {
    for (const formula of book.formulas) {
      const meaning = meaningOrUnknown(book, formula.text, formula);
      const areas = areasReadBy(meaning);
      const inputs = [...new Set(areas?.map((area) => this.#inputFor(area)))];
      for (const { readers } of inputs) readers.push(formula);
      if (!areas) this.#readingAnything.push(formula);
      this.meanings.set(formula, meaning);
      this.#inputs.set(formula, inputs);
    }
  }

  inputsOf(formula: Formula): Input[] {
    return this.#inputs.get(formula) ?? [];
  }

  /** Those that have a cell in the area. */
  inputsIn(area: Area): Input[] {
    if (sizeOf(area) > 1)
      return [...this.#all.values()].filter((input) => overlap(input.area, area));
    const place = cornerOf(area);
    const block = this.#blocks.get(keyOf({ ...place, r: Math.floor(place.r / BLOCK) }));
    return block?.filter((input) => holds(input.area, place)) ?? [];
  }

  /** The formulas that are given, those that read a changed cell, and all that depend on either. */
  affectedBy(formulas: Formula[], changed: Area[] = []): Set<Formula> {
    const reached = new Set(changed.flatMap((area) => this.inputsIn(area)));
    const affected = new Set([
      ...formulas,
      ...(changed.length > 0 ? this.#readingAnything : []),
      ...[...reached].flatMap(({ readers }) => readers),
    ]);
    for (const formula of affected) {
      for (const input of this.inputsIn(formula.fills)) {
        if (!reached.has(input)) for (const reader of input.readers) affected.add(reader);
        reached.add(input);
      }
    }
    return affected;
  }

  #inputFor(area: Area): Input {
    const key = [area.sheet, area.top, area.left, area.bottom, area.right].join();
    const known = this.#all.get(key);
    if (known) return known;
    const input = { area, readers: [] };
    this.#all.set(key, input);
    const used = this.book.used(area);
    const [top, bottom] = [Math.floor(used.top / BLOCK), Math.floor(used.bottom / BLOCK)];
    for (const block of placesIn({ ...used, top, bottom })) {
      const listed = this.#blocks.get(keyOf(block));
      if (listed) listed.push(input);
      else this.#blocks.set(keyOf(block), [input]);
    }
    return input;
  }
}
