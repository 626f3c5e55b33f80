export const isWorkbookPath = (path: string): boolean => /\.(xls[xmb]?|ods)$/i.test(path);

export const isDatabasePath = (path: string): boolean => /\.(db3?|sqlite3?)$/i.test(path);

/** A table that is not text. */
export const isBinaryTablePath = (path: string): boolean =>
  isWorkbookPath(path) || isDatabasePath(path) || /\.parquet$/i.test(path);

/** Not plain `.json`, which `readTable` reads too but which is seldom a table. */
export const isTablePath = (path: string): boolean =>
  isBinaryTablePath(path) || /\.(csv|tsv|jsonl|ndjson)$/i.test(path);
