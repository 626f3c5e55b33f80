/** Not plain `.json`, which `readTable` reads too but which is seldom a table. */
export const isTablePath = (path: string): boolean => /\.(csv|tsv|xlsx|jsonl|ndjson)$/i.test(path);
