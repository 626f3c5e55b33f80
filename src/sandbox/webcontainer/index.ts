import { Failure, loadFailure } from "../../base/failure";
import { requirePage } from "../../base/platform";
import { formatSize } from "../../workspace/files";
import { resolveLimits } from "../limits";
import type { Limits, SandboxProvider } from "../sandbox";
import type { BootOptions } from "./boot";

export const STACKBLITZ_URL = "https://stackblitz.com";

/** Long enough to install packages. */
const USUAL_TIME_MS = 300_000;

/** Real Node, from StackBlitz. Nothing loads, and StackBlitz is not contacted, before `create`. */
export function webcontainer(given: Limits & BootOptions = {}): SandboxProvider {
  const limits = resolveLimits({ ...given, timeMs: given.timeMs ?? USUAL_TIME_MS });
  const provider: SandboxProvider = {
    name: "webcontainer",
    label: "WebContainer",
    network: true,
    background: true,
    oneMachine: true,
    description: [
      "Runs JavaScript or TypeScript as an ES module in real Node; require works too. Use relative paths.",
      "It can use installed packages, and the network where CORS allows. Files last between runs; variables do not.",
      `A run may use ${limits.timeMs / 1000} s and print ${formatSize(limits.outputBytes)}.`,
    ].join(" "),
    shellDescription: [
      "The shell is jsh, not bash: it has node, npm, npx, ls, cat, cp, mv, rm, mkdir, pipes, && and redirects.",
      "Do not count on grep, sed, awk, find, sleep, loops, functions, git or native addons; use run_js or the file tools.",
      "Commands get no input. node_modules is not saved with the workspace, but the lockfile is.",
      "Start a server with start_job, never here.",
    ].join(" "),
    tradeOff: {
      gives: [
        "Real Node, with npm install",
        "Dev servers, with a live preview",
        "An interactive terminal",
      ],
      costs: [
        "Code can reach the network, and so can send your files out",
        "Conversations in this tab are not isolated from each other: code in one can read and change the files of another",
        "No memory limit, and Stop may have to reset it for every conversation",
        "Needs the internet. Tested against a stand-in only",
      ],
    },
    consent: {
      text: "WebContainer is a closed runtime that this page loads from StackBlitz, and packages are installed through StackBlitz's servers. Using it accepts StackBlitz's terms of service. For-profit use in production needs a licence from them; prototypes do not.",
      links: {
        "Terms of service": "https://stackblitz.com/terms-of-service",
        Licensing: "https://webcontainers.io/enterprise",
      },
    },
    key: {
      label: "StackBlitz API key",
      address: STACKBLITZ_URL,
      hint: "Only for licensed use. If WebContainer has started, a change counts after a reload.",
      required: false,
    },

    async create(options = {}) {
      requirePage("webcontainer()", "Use quickjs().");
      // The client does not check, and would wait for ever.
      if (!globalThis.crossOriginIsolated) {
        throw new Failure(
          "not_isolated",
          "WebContainer needs a cross-origin isolated page. Serve it with the headers Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: credentialless (or require-corp, which Safari and Firefox for Android need), or use QuickJS.",
        );
      }
      const { createSandbox } = await import("./webcontainer-sandbox").catch((error: unknown) => {
        throw loadFailure(error);
      });
      return createSandbox(options, limits, given);
    },

    async *check(signal) {
      const { check } = await import("./assumptions");
      yield* check(provider, signal);
    },
  };
  return provider;
}
