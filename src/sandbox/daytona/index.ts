import { loadFailure } from "../../base/failure";
import { formatSize } from "../../workspace/files";
import { resolveLimits } from "../limits";
import type { Limits, SandboxProvider } from "../sandbox";
import type { Account } from "./request";

export interface DaytonaOptions extends Limits {
  /** It is sent to `baseURL`, and to nobody else. */
  apiKey: string;
  baseURL?: string;
  /** For every request. Terminals are WebSockets, which do not go through it. */
  fetch?: typeof fetch;
}

export const DAYTONA_URL = "https://app.daytona.io/api";

/** Long enough to install packages and compile. */
const USUAL_TIME_MS = 600_000;

const load = (): Promise<typeof import("./daytona-sandbox")> =>
  import("./daytona-sandbox").catch((error: unknown) => {
    throw loadFailure(error);
  });

/** A Linux machine at Daytona. Nothing loads, and Daytona is not contacted, before `create`. */
export function daytona(options: DaytonaOptions): SandboxProvider {
  const limits = resolveLimits({ ...options, timeMs: options?.timeMs ?? USUAL_TIME_MS });
  const account = (): Account => ({
    apiKey: String(options?.apiKey ?? "").trim(),
    baseURL: options?.baseURL ?? DAYTONA_URL,
    fetch: options?.fetch,
  });
  const provider: SandboxProvider = {
    name: "daytona",
    label: "Daytona",
    network: true,
    background: true,
    description: [
      "Runs JavaScript or TypeScript as an ES module in real Node, on a remote Linux machine; require works too. Use relative paths.",
      "It can use installed packages, and the network may be limited to registries. Files last between runs; variables do not.",
      `A run may use ${limits.timeMs / 1000} s and print ${formatSize(limits.outputBytes)}.`,
    ].join(" "),
    shellDescription: [
      "The shell is real bash, with native programs. Commands get no input.",
      "node_modules, .venv, links, file modes and all outside the starting folder stay on the machine, unsaved. Keep large data in ~/data.",
      "Start a server with start_job, never here.",
    ].join(" "),
    tradeOff: {
      gives: ["A Linux machine: native tools, any language", "Dev servers and a terminal"],
      costs: [
        "Your files leave the browser, for Daytona's servers",
        "Code can reach the network",
        "It costs money: Daytona bills your account",
        "Tested against a stand-in only",
      ],
    },
    consent: {
      text: "Each conversation, fork and subagent that runs code gets a machine on your Daytona account, with a copy of its files. A machine stops within half an hour of its last use, and is deleted 4 hours later. An open job or terminal counts as use.",
      links: { Pricing: "https://www.daytona.io/pricing" },
    },
    key: {
      label: "Daytona API key",
      address: account().baseURL,
      hint: "It must be able to write and delete sandboxes. Code never sees it.",
      required: true,
    },

    create: async (given = {}) => (await load()).createSandbox(given, limits, account),
    async forget(conversationId) {
      if (account().apiKey) await (await load()).forget(conversationId, account);
    },
    async *check(signal) {
      yield* (await import("./assumptions")).check(provider, signal);
    },
  };
  return provider;
}
