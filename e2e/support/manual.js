import { readdirSync, readFileSync } from "node:fs";

export const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "examples/README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

/** A page's fenced blocks, in order. */
export const blocksOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, code]) => ({
    language,
    code,
  }));

/** The code of a page's blocks that are in `language`. */
export const documented = (page, language) =>
  blocksOf(page).flatMap((block) => (block.language === language ? block.code : []));
