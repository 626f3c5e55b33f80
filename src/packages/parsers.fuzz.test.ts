import fc from "fast-check";
import { strToU8 } from "fflate";
import { expect, test } from "vitest";
import { CRASH, damaged, damagedText, holds, jsonEdits, patience } from "../../e2e/support/fuzz.js";
import { messageOf } from "../base/failure";
import { lockFile, readLock as readNpmLock, tidy } from "./npm/lock";
import { readLock } from "./python/lock";
import { needsOf, readMetadata } from "./python/metadata";
import { applies, parseRequirement } from "./python/requirement";
import { readWanted } from "./python/requirements-file";
import { readPage } from "./python/simple-index";

const HASH = "ab".repeat(32);
const NAMED = { name: "a", version: "1.0" };
const NEED = `b[c,d]>=1.0.post1,!=1.5.*,<2 ; python_version >= "3.9" and (os_name != 'nt' or extra == "x")`;
const TOKENS = [..."()[]\"'\\,;@#*!=<>~-", " and ", " in ", "-r r", "1e999", "&#x110000;", "%"];

const TEXTS = {
  requirement: [NEED, (text) => applies(parseRequirement(text))],
  "requirements file": [
    `# Note\n${NEED}\ne==1 \\\n  --hash=sha256:${HASH}\n-c r2\n`,
    (text) => readWanted(["-r", "r"], (path) => strToU8(path === "r" ? text : "f<3")),
  ],
  "pip lock": [`a==1.0 --hash=sha256:${HASH} # requested\n`, readLock],
  "wheel's metadata": [
    `Metadata-Version: 2.1\nName: a\nVersion: 1.0\nRequires-Python: >=3.8\nRequires-Dist: ${NEED}\n\nText`,
    (text) => needsOf(NAMED, readMetadata(strToU8(text), NAMED)),
  ],
  "index page": [
    `<a href="../a-1.0-py3-none-any.whl#sha256=${HASH}" data-requires-python="&gt;=3.8">a-1.0-py3-none-any.whl</a>`,
    (text) => readPage(strToU8(text), "https://index.example/simple/a/"),
  ],
};

async function expectNoCrash(read) {
  try {
    await read();
  } catch (error) {
    expect(messageOf(error)).not.toMatch(CRASH);
    expect(error.name).not.toMatch(/^(Type|Range|URI)Error/);
  }
}

test.each(Object.keys(TEXTS))("a damaged %s is read, or refused by name", patience, (name) => {
  const [sound, read] = TEXTS[name];
  read(sound);
  const texts = damagedText(fc.constant(sound), TOKENS);
  return holds(100, texts, (text) => expectNoCrash(() => read(text)));
});

test("a damaged npm lock is read, or refused by name", patience, () => {
  const entry = { version: "1.0.0", integrity: "sha512-AA==", dependencies: { b: "^1" } };
  const packages = {
    "": { dependencies: { a: "1" } },
    "node_modules/a": entry,
    "node_modules/b": entry,
  };
  return holds(100, jsonEdits, (edits) =>
    expectNoCrash(() => {
      const lock = readNpmLock(JSON.stringify(damaged({ lockfileVersion: 3, packages }, edits)));
      tidy(lock);
      lockFile(lock);
    }),
  );
});
