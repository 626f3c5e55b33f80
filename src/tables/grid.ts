import { isBlank, type Value } from "./table";

/** Every row of a file, empty ones too. */
export type Grid = Value[][];
export type PlaceOf = (row: number) => string;

/** A grid, and what its file knows about it. */
export interface Sheet {
  grid: Grid;
  /** Such as "line 7". */
  placeOf: PlaceOf;
  formulaAt?(row: number, column: number): string | undefined;
}

/** Of equally common ones, the first. */
export function commonest(numbers: number[]): number | undefined {
  const groups = new Map<number, number>();
  for (const number of numbers) groups.set(number, (groups.get(number) ?? 0) + 1);
  return [...groups].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export const extent = (row: Value[]): number => row.findLastIndex((cell) => !isBlank(cell)) + 1;
export const contentOf = (row: Value[] = []): Value[] => row.filter((cell) => !isBlank(cell));
