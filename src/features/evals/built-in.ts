// Each folder of evals/ is a case. Its solution is for tests, and is not shipped.
import { fromDataUrl } from "../../base/data-url";
import { type Case, within } from "./cases";

const ROOT = "../../../evals";

const texts = import.meta.glob<string>(
  [
    "../../../evals/*/task.md",
    "../../../evals/*/{files,check}/**",
    "!**/*.{docx,jpg,parquet,pdf,png,sqlite,xlsx}",
  ],
  { query: "?raw", import: "default", eager: true },
);

const binaries = import.meta.glob<string>(
  "../../../evals/*/files/**/*.{docx,jpg,parquet,pdf,png,sqlite,xlsx}",
  { query: "?url&inline", import: "default", eager: true },
);

const files = {
  ...texts,
  ...Object.fromEntries(Object.entries(binaries).map(([path, url]) => [path, fromDataUrl(url)])),
};

/** The last line must be reached, so code under test cannot pass by exiting early. */
const CHECK_COMMAND = "node check.mjs | grep -x checked";
const PYTHON_CHECK_COMMAND = "python -m unittest check > check.log && grep -x checked check.log";

export const BUILT_IN_CASES: readonly Case[] = Object.entries(texts).flatMap(([path, message]) => {
  const [name = "", file] = path.slice(ROOT.length + 1).split("/");
  if (file !== "task.md") return [];
  const own = within(`${ROOT}/${name}/files`, files);
  const checkFiles = within(`${ROOT}/${name}/check`, texts);
  const needsPython = "check.py" in checkFiles;
  return {
    id: name,
    name,
    message: message.trim(),
    checkCommand: needsPython ? PYTHON_CHECK_COMMAND : CHECK_COMMAND,
    files: own,
    // The whole check is in check/, so a change to these needs no verifier.
    editable: Object.keys(own),
    checkFiles,
    needsPython,
  };
});
