export const isWorkbookPath = (path: string): boolean => /\.(xls[xmb]?|ods)$/i.test(path);

/** Not plain `.json`, which `readTable` reads too but which is seldom a table. */
export const isTablePath = (path: string): boolean =>
  isWorkbookPath(path) || /\.(csv|tsv|jsonl|ndjson)$/i.test(path);
