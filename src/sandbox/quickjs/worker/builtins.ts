import { ABSENT_MODULES } from "./absent-modules";

const FOLDER = "../guest/modules/";

const bundles = import.meta.glob<string>("../guest/modules/**/*.ts", {
  query: "?guest",
  import: "default",
  eager: true,
});

/** Each built-in module's source, by the name that `require` takes: its path in the folder. */
export const builtins = new Map(
  Object.entries(bundles).map(([file, source]) => [
    file.slice(FOLDER.length, -".ts".length),
    source,
  ]),
);

for (const [name, members] of Object.entries(ABSENT_MODULES)) {
  const args = JSON.stringify([name, members.split(" ")]);
  builtins.set(name, `module.exports = require("node:internal/absent").absentModule(...${args});`);
}
