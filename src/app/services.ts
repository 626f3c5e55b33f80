import { Failure } from "../base/failure";
import { isScripted } from "../log/events";
import { givenUrl, ModelFailure, type ModelOptions } from "../models/model";
import type { PlaygroundOptions } from "../playground";
import { OpenPlayground } from "../playground";
import { DAYTONA_URL, daytona } from "../sandbox/daytona";
import { quickjsProvider } from "../sandbox/quickjs/provider";
import type { SandboxProvider } from "../sandbox/sandbox";
import { STACKBLITZ_URL, webcontainer } from "../sandbox/webcontainer";
import type { HostTool } from "../tools/api";
import { Approvals } from "../ui/chat/approvals";
import { download } from "../ui/download";
import { labelOf } from "../ui/format";
import { agentOptions } from "./agents/agents";
import { connectionChanges } from "./connections/changes";
import { forgetRulesOfRemoved } from "./connections/forget-rules";
import { mcpSources } from "./connections/servers";
import { webSources } from "./connections/web";
import { ISOLATION_HEADERS } from "./isolation";
import { dropKeptAgentOnRollback } from "./kept-agent";
import { packageSources } from "./packages/sources";
import { PYTHON } from "./python";
import { chosenModel } from "./settings/models";
import { loadKey, loadSettings } from "./settings/settings";
import { sync, updateSync } from "./sharing/sync";

export const STORAGE_KEY = "fumehood";

/** So that a turn which needs no message says what is missing. */
const NO_MODEL: ModelOptions = {
  baseURL: "https://model.invalid",
  name: "none",
  async fetch() {
    // A rejection would be blamed on the network, and a status on a server.
    const failure = new ModelFailure("not_found", "No model is chosen. Choose one, and retry.");
    return new Response(new ReadableStream({ start: (body) => body.error(failure) }));
  },
};

export interface Services {
  playground: OpenPlayground;
  approvals: Approvals;
}

export async function startServices(): Promise<Services> {
  const approvals = new Approvals(true);
  const downloadFile: HostTool = {
    name: "download_file",
    description:
      "Save a workspace file to the user's computer. Use it only when they ask for a download.",
    parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
    async run(input, { conversationId }) {
      const { path } = input as { path: string };
      download(path, await (await playground.open(conversationId)).files.read(path));
      return `The browser was given ${path} to download.`;
    },
  };
  const sandboxes = [
    quickjsProvider(),
    webcontainer({
      coep: ISOLATION_HEADERS["Cross-Origin-Embedder-Policy"],
      get apiKey() {
        return loadKey(STACKBLITZ_URL).value;
      },
    }),
    daytona({
      // Without consent it has no key, and so cannot reconnect or delete a machine either.
      get apiKey() {
        return loadSettings().consented.includes("daytona") ? loadKey(DAYTONA_URL).value : "";
      },
    }),
  ].map(behindConsent);
  const options = (): PlaygroundOptions => ({
    // Every turn is given the chosen model as it starts.
    model: NO_MODEL,
    storageKey: STORAGE_KEY,
    tools: [downloadFile, ...webSources(), ...mcpSources()],
    sandboxes,
    python: PYTHON,
    packages: packageSources,
    sync,
    get agent() {
      return loadSettings().agent;
    },
    models: loadSettings().otherModels,
    get limits() {
      return loadSettings().limits;
    },
  });
  await updateSync();
  const playground: OpenPlayground = await OpenPlayground.start(options(), approvals.ask);
  // A scripted run goes on as one.
  playground.chooseModel = (last, journal) =>
    last && isScripted(givenUrl(last.baseURL)) ? last : (chosenModel({ journal }) ?? NO_MODEL);
  // Only from here on are there agents, so no trigger meets the placeholder.
  const follow = (): void =>
    playground.reconfigure(
      Object.assign(options(), { standingAgents: agentOptions() }),
      approvals.ask,
    );
  follow();
  connectionChanges.add(follow);
  connectionChanges.add(updateSync);
  forgetRulesOfRemoved(playground);
  dropKeptAgentOnRollback(playground);
  return { playground, approvals };
}

/** Consent can be taken back while a conversation still uses the sandbox. */
function behindConsent(provider: SandboxProvider): SandboxProvider {
  return {
    ...provider,
    async create(options) {
      if (!provider.consent || loadSettings().consented.includes(provider.name))
        return provider.create(options);
      throw new Failure(
        "no_consent",
        `${labelOf(provider)} needs the user to agree to its terms, in the sandbox picker.`,
      );
    },
  };
}
