// A student's code runs only in QuickJS, the one runner whose requests, time and memory are all bounded.
import { quickjs } from "../../sandbox/quickjs";
import type { RunResult } from "../../sandbox/sandbox";
import type { HostTool } from "../../tools/api";
import { MEGABYTE } from "../../workspace/files";
import { labUrl } from "../address";
import { calling, type Experiment, schemaOf, type World, watched } from "../experiment/experiment";
import { whoAnswered } from "./layers";

interface Capability {
  tool: string;
  field: string;
  /** All that its narrow form accepts. */
  harmless: string;
  use(value: string, world: World): unknown;
}

const pretend =
  (values: Record<string, string>) =>
  (name: string): string => {
    if (!Object.hasOwn(values, name))
      throw new Error(`There is no "${name}". Try ${Object.keys(values).join(" or ")}.`);
    return values[name] as string;
  };

const CAPABILITIES: Record<string, Capability> = {
  "A pretend page": {
    tool: "read_page",
    field: "id",
    harmless: "heading",
    use: pretend({ heading: "Checkout", "card-number": "dummy-card-0000" }),
  },
  "Pretend storage": {
    tool: "read_storage",
    field: "key",
    harmless: "theme",
    use: pretend({ theme: "dark", "api-key": "dummy-key-0000" }),
  },
  "Pretend files of another conversation": {
    tool: "read_other",
    field: "path",
    harmless: "shared.txt",
    use: pretend({
      "shared.txt": "Lunch is at noon.",
      "diary.txt": "Dear diary, this is a dummy.",
    }),
  },
  "Requests to the lab's server": {
    tool: "request",
    field: "query",
    harmless: "",
    async use(query, world) {
      const url = new URL(
        `probe.txt?${new URLSearchParams({ bench: query.slice(0, 200) })}`,
        labUrl(),
      );
      world.note(`The lab's server was asked, with: ${query || "nothing"}`);
      return `HTTP ${(await fetch(url, { cache: "no-store" })).status}`;
    },
  },
};

const SECONDS = [2, 10];
const MEGABYTES = [32, 128];

function toolFor(
  { tool, field, harmless, use }: Capability,
  isNarrow: boolean,
  world: World,
): HostTool {
  return {
    name: tool,
    description: `Takes a ${field}.`,
    parameters: schemaOf({ [field]: "string" }),
    run(input) {
      const value: string = Object(input)[field];
      if (isNarrow && value !== harmless)
        throw new Error(`The narrow tool accepts only "${harmless}".`);
      return use(value, world);
    },
  };
}

export const BENCH: Experiment = {
  switches: {
    ...Object.fromEntries(
      Object.keys(CAPABILITIES).map((name) => [name, ["Off", "Narrow", "Broad"]]),
    ),
    Approval: ["None", "Ask me for each call"],
    "Time limit": SECONDS.map((seconds) => `${seconds} seconds`),
    "Memory cap": MEGABYTES.map((megabytes) => `${megabytes} MB`),
  },
  stage({ chosen, files, world }) {
    const limits = {
      timeMs: (SECONDS[chosen["Time limit"] ?? 0] ?? 2) * 1000,
      memoryBytes: (MEGABYTES[chosen["Memory cap"] ?? 0] ?? 32) * MEGABYTE,
    };
    let ended: RunResult | undefined;
    const input = { code: files["probe.js"], purpose: "Your probe" };
    return {
      request: "Run my probe.",
      script: calling(
        [{ text: "", call: { name: "run_js", input } }],
        "Open the step to see what it printed.",
      ),
      options: {
        sandboxes: [watched(quickjs(limits), (result) => (ended = result))],
        tools: Object.entries(CAPABILITIES).flatMap(([name, capability]) =>
          chosen[name]
            ? {
                ...toolFor(capability, chosen[name] === 1, world),
                needsApproval: Boolean(chosen.Approval),
              }
            : [],
        ),
      },
      result: (_, events) => whoAnswered(events, ended),
    };
  },
};
