// Each folder of evals/ is a case. Its solution is for tests, and is not shipped.
import { type Case, within } from "./cases";

const ROOT = "../../../evals";

const texts = import.meta.glob<string>(
  ["../../../evals/*/task.md", "../../../evals/*/{files,check}/**"],
  { query: "?raw", import: "default", eager: true },
);

/** The last line must be reached, so code under test cannot pass by exiting early. */
const CHECK_COMMAND = "node check.mjs | grep -x checked";

export const BUILT_IN_CASES: readonly Case[] = Object.entries(texts).flatMap(([path, message]) => {
  const [name = "", file] = path.slice(ROOT.length + 1).split("/");
  if (file !== "task.md") return [];
  return {
    id: name,
    name,
    message: message.trim(),
    checkCommand: CHECK_COMMAND,
    files: within(`${ROOT}/${name}/files`, texts),
    checkFiles: within(`${ROOT}/${name}/check`, texts),
  };
});
