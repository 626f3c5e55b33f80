// Imports point down this list only. Folders on one line do not import each other.
const layers = [
  ["app/", "widget/", "lab/", "cli/"],
  ["ui/"],
  ["index.ts"],
  ["playground/"],
  ["features/trace/", "features/archive/", "features/processors/"],
  ["features/standing/", "features/evals/"],
  ["goals", "subagents", "review", "memory", "charts", "folder"].map((name) => `features/${name}/`),
  ["conversation/"],
  ["loop/"],
  ["tools/"],
  ["models/", "sandbox/", "preview/", "keywords/"],
  ["agent/"],
  ["charts/"],
  ["tables/", "documents/", "packages/", "sync/"],
  ["workspace/"],
  ["storage/"],
  ["log/"],
  ["base/"],
];

const layerRules = layers.flatMap((layer, depth) =>
  layer.map((folder) => ({
    name: "imports-point-down",
    severity: "error",
    from: { path: `^src/${folder}` },
    to: {
      path: `^src/(${layers
        .slice(0, depth + 1)
        .flat()
        .join("|")})`,
      pathNot: `^src/${folder}`,
    },
  })),
);

export default {
  forbidden: [
    ...layerRules,
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    {
      name: "one-door",
      comment: "The interface reaches the playground and what it is made of through its index.",
      severity: "error",
      // The published types are written from widget/api.ts, and must not take in all of that.
      from: { path: "^src/(app|widget|lab|cli|ui)/", pathNot: "^src/widget/api.ts" },
      to: {
        path: "^src/(playground|features|conversation|loop)/",
        pathNot: "^src/playground/index\\.ts$",
      },
    },
    {
      name: "agent-stands-alone",
      comment: "The agent must be able to run inside a sandbox, so it knows only the log.",
      severity: "error",
      from: { path: "^src/agent/" },
      to: { pathNot: "^src/(agent|log)/" },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    doNotFollow: { path: "node_modules" },
    exclude: "\\.test\\.ts$",
  },
};
