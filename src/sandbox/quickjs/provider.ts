import { failedToLoad } from "../../base/failure";
import { IN_PAGE } from "../../base/platform";
import { formatSize, MAX_FILE_BYTES } from "../../workspace/files";
import { WORKSPACE_ROOT } from "../../workspace/paths";
import { resolveLimits } from "../limits";
import type { Limits, SandboxProvider } from "../sandbox";
import type { createSandbox } from "./quickjs-sandbox";

const SHELL = [
  `Bash, simulated, in ${WORKSPACE_ROOT}, with the usual text tools (grep, rg, sed, awk, jq, find, diff…), sqlite3, tar, gzip, zip, unzip,`,
  "node FILE, node -e, node --test, jest, vitest and mocha (built in, with no DOM), and npm test or npm run for scripts made of those.",
  "git has status, diff, log, show, add, commit, branch, checkout, restore and init.",
  "It has no network, perl or bc.",
  "Only workspace files last between commands; cd, variables and /tmp do not.",
].join(" ");

const loadAndCreate: typeof createSandbox = async (...given) =>
  (await import("./quickjs-sandbox").catch(failedToLoad)).createSandbox(...given);

/** Without `create`, the code that runs it comes with the first conversation's. */
export function quickjsProvider(limits?: Limits, create = loadAndCreate): SandboxProvider {
  const resolved = resolveLimits(limits);
  return {
    name: "quickjs",
    label: "QuickJS",
    network: false,
    dataModule: true,
    usesPackages: true,
    warmUp: "node -e 0",
    tradeOff: {
      gives: [
        "No network: code reaches only this conversation's files and the tools that you allow",
        "Each conversation is isolated, and limits on time and memory hold",
        "Starts at once, and works offline",
      ],
      costs: ["Only the common part of Node", "No native packages and no servers"],
    },
    description: describe(resolved),
    shellDescription: SHELL,
    create: (options) => create(resolved, options ?? {}),
  };
}

function describe({ timeMs, memoryBytes, outputBytes }: Required<Limits>): string {
  return [
    `Runs JavaScript or TypeScript in QuickJS, with top-level await, in ${WORKSPACE_ROOT}.`,
    "It has Node's built-in modules, except worker_threads, vm, v8 and those for the network.",
    `child_process runs the shell's commands${"Suspending" in WebAssembly ? "" : ", but not with its Sync functions"}.`,
    "There is no fetch or WebAssembly, and crypto has only hashes, HMAC and random values.",
    "It can import or require workspace files and packages in node_modules.",
    'For CSV, workbooks and Parquet, "fumehood:data" has await readTable(path, options?), which gives row objects, and await writeTable(path, rows, { sheet }?), which writes plain values with no formats and keeps a workbook\'s other sheets.',
    'To edit a workbook in place, it has await readCells(path, "Sheet!A1:C9") and await writeCells(path, { "Sheet!B2": 5, "Sheet!C2": { formula: "=B2*2" } }), which recalculates.',
    "Its await loadTable(db, path, { table }?) puts a file in a DatabaseSync of node:sqlite.",
    `Its await saveChart("a.${IN_PAGE ? "png" : "svg"}", specOrPath) saves a Vega-Lite chart as ${IN_PAGE ? "PNG or SVG" : "SVG"} for a report, and gives { width, height }.`,
    ...(IN_PAGE ? ['"sharp" is built in, to resize and convert images.'] : []),
    "Files and top-level variables last between runs, and a name can be declared again.",
    "A run that is stopped changes neither.",
    "A module runs once until it is edited, so run scripts and tests with the shell's node.",
    `A run may use ${timeMs / 1000} s and ${formatSize(memoryBytes)} of memory,`,
    `print ${formatSize(outputBytes)}, and nest about ${"promising" in WebAssembly ? "15,000" : "500"} calls.`,
    `A file may hold ${formatSize(MAX_FILE_BYTES)}.`,
  ].join(" ");
}
