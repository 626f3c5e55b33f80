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
