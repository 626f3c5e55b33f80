import { Failure } from "../base/failure";
import type { Journals } from "./sqlite/journals";

const COLUMN_TYPES = ["text", "number", "date", "boolean"] as const;
const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
const FORMATS = ["csv", "tsv", "xlsx", "xls", "xlsb", "ods", "json", "jsonl"] as const;

export type ColumnType = (typeof COLUMN_TYPES)[number];
export type DateOrder = (typeof DATE_ORDERS)[number];
export type DecimalMark = "." | ",";

/** docs/data.md describes each. */
export interface ReadOptions {
  format?: (typeof FORMATS)[number];
  sheet?: string | number;
  header?: number | boolean;
  skipRows?: number[];
  delimiter?: string;
  quote?: string;
  encoding?: string;
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
  types?: Record<string, ColumnType>;
  totals?: "keep";
  ragged?: boolean;
  raw?: boolean;
  columns?: string[];
  offset?: number;
  limit?: number;
}

export interface Viewing {
  /** Leaves text as the file has it, with what guards it against a spreadsheet. */
  showsGuards?: boolean;
  /** What lies beside a database. */
  journals?: Journals;
}

export interface WriteOptions {
  columns?: string[];
  sheet?: string;
  delimiter?: string;
  decimal?: DecimalMark;
  bom?: boolean;
}

type Rule = [expected: string, fits: (value: unknown) => boolean];

const isText = (value: unknown): value is string => typeof value === "string";
const isCount = (value: unknown) => Number.isSafeInteger(value) && Number(value) >= 0;
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isSheetName = (name: string): boolean =>
  name.length <= 31 && /^(?!')[^[\]:*?/\\\p{Cc}]+(?<!')$/u.test(name);

const oneOf = (values: readonly unknown[]): Rule => [
  values.map((value) => JSON.stringify(value)).join(" or "),
  (value) => values.includes(value),
];
const FLAG = oneOf([true, false]);
const TYPE = oneOf(COLUMN_TYPES);
const COUNT: Rule = ["a number of rows", isCount];

const SHARED = {
  columns: [
    "a list of names",
    (value) => Array.isArray(value) && value.length > 0 && value.every(isText),
  ],
  delimiter: ['a character such as ";"', (value) => isText(value) && /^[^"\r\n]$/.test(value)],
  decimal: oneOf([".", ","]),
} satisfies Record<string, Rule>;

const READ_RULES: Record<keyof ReadOptions, Rule> = {
  sheet: ["a name, or a number from 1", (value) => isText(value) || isCount(value)],
  header: ["a row number from 1, or false", (value) => FLAG[1](value) || isCount(value)],
  skipRows: [
    "a list of row numbers from 1",
    (value) => Array.isArray(value) && value.every(isCount),
  ],
  ...SHARED,
  dateOrder: oneOf(DATE_ORDERS),
  types: [
    `{ column: ${TYPE[0]} }`,
    (value) => isRecord(value) && Object.values(value).every(TYPE[1]),
  ],
  encoding: ['a name such as "windows-1252"', isText],
  quote: oneOf(['"', "'", ""]),
  format: oneOf(FORMATS),
  totals: oneOf(["keep"]),
  ragged: FLAG,
  raw: FLAG,
  offset: COUNT,
  limit: COUNT,
};

const WRITE_RULES: Record<keyof WriteOptions, Rule> = {
  ...SHARED,
  sheet: [
    "a name of 1 to 31 characters without [ ] : * ? / \\",
    (value) => isText(value) && isSheetName(value),
  ],
  bom: FLAG,
};

export const READ_OPTION_NAMES = Object.keys(READ_RULES);
export const checkReadOptions = (given: unknown): ReadOptions => check(given, READ_RULES);
export const checkWriteOptions = (given: unknown): WriteOptions => check(given, WRITE_RULES);

function check(given: unknown, rules: Record<string, Rule>): object {
  const refuse = (message: string) => new Failure("bad_option", message);
  if (given == null) return {};
  if (!isRecord(given)) throw refuse('The options must be an object, such as { sheet: "Sales" }.');
  // Models write null for an option that they leave out.
  const present = Object.entries(given).filter(([, value]) => value != null);
  for (const [name, value] of present) {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (!rule) {
      throw refuse(`There is no option "${name}". There are: ${Object.keys(rules).join(", ")}.`);
    }
    if (!rule[1](value)) {
      const shown = JSON.stringify(value)?.slice(0, 100);
      throw refuse(`The option ${name} must be ${rule[0]}, not ${shown}.`);
    }
  }
  return Object.fromEntries(present);
}
