import { readFileSync } from "node:fs";
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { CRASH, damagedXml, holds, patience, xmlEdits } from "../../../e2e/support/fuzz.js";
import { messageOf } from "../../base/failure";
import { officeText } from "./read-office";

test.each(["lease.docx", "plan.pptx"])("a damaged %s is read, or refused", patience, (name) => {
  const parts = unzipSync(readFileSync(`e2e/fixtures/documents/${name}`));
  const paths = Object.keys(parts).filter(
    (path) => /\.(xml|rels)$/.test(path) && !/theme|docProps|slideLayout|slideMaster/.test(path),
  );
  return holds(30, fc.constantFrom(...paths), xmlEdits, async (path, edits) => {
    const xml = strToU8(damagedXml(strFromU8(parts[path]), edits));
    const outcome = await Promise.resolve(zipSync({ ...parts, [path]: xml }, { level: 0 }))
      .then((bytes) => officeText(bytes).text)
      .catch(messageOf);
    expect(outcome).not.toMatch(CRASH);
    expect(outcome).not.toMatch(/\bNaN\b|\[object |native code|\bundefined\b/);
    expect(outcome.length).toBeLessThan(100_000);
  });
});
