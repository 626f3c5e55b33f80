// Daytona's control plane, which is the only server that gets the key. It calls a machine a sandbox.
import type {
  CreateSandbox,
  PortPreviewUrl,
  Sandbox,
  SandboxListItem,
  SandboxState,
  SignedPortPreviewUrl,
} from "@daytona/api-client";
import * as z from "zod";
import { Failure } from "../../base/failure";
import { type Account, type Call, parse, request, type Server, unlessMissing } from "./request";

const LABEL = "fumehood";
const STOP_MINUTES = 15;
const KEPT_MINUTES = 4 * 60;
const PREVIEW_SECONDS = 12 * 60 * 60;
const START = { withinMs: 180_000, lookMs: 500 };

const ASLEEP: string[] = ["stopped", "archived", "paused"] satisfies SandboxState[];
const BROKEN: string[] = ["error", "build_failed"] satisfies SandboxState[];
const DELETED: string[] = ["destroyed", "destroying"] satisfies SandboxState[];

/** A state may be one that the client does not know yet. */
type Status = { state?: string; desiredState?: string };

const id = z.string().regex(/^[\w-]+$/);
const address = z.url({ protocol: /^https?$/ });
const status = { state: z.string().optional(), desiredState: z.string().optional() };

const listSchema: z.ZodType<{ items: (Pick<SandboxListItem, "id" | "labels"> & Status)[] }> =
  z.object({
    items: z.array(z.object({ id, labels: z.record(z.string(), z.string()), ...status })),
  });
const createdSchema: z.ZodType<Pick<Sandbox, "id">> = z.object({ id });
const machineSchema: z.ZodType<Pick<Sandbox, "toolboxProxyUrl" | "errorReason"> & Status> =
  z.object({
    toolboxProxyUrl: address,
    errorReason: z
      .string()
      .nullish()
      .transform((reason) => reason ?? undefined),
    ...status,
  });
const tokenSchema: z.ZodType<Pick<PortPreviewUrl, "token">> = z.object({
  token: z.string().min(1),
});
const previewSchema: z.ZodType<Pick<SignedPortPreviewUrl, "url">> = z.object({ url: address });

export class Api {
  /** Asked at each request, since the app's user can change the key or take it away. */
  constructor(private readonly account: () => Account) {}

  /** The machines with this label that are not being deleted. */
  async find(label: string): Promise<{ id: string; isBroken: boolean }[]> {
    const query = { labels: JSON.stringify({ [LABEL]: label }) };
    const { items } = parse(listSchema, await this.#call("/sandbox", { query }));
    // The label is checked again, since what is found may be deleted.
    return items
      .filter((each) => each.labels[LABEL] === label && !isDeleted(each))
      .map(({ id, state = "" }) => ({ id, isBroken: BROKEN.includes(state) }));
  }

  /** One that is not `kept` is deleted as soon as it stops. */
  async create(label: string, kept: boolean): Promise<string> {
    const json: CreateSandbox = {
      labels: { [LABEL]: label },
      public: false,
      autoStopInterval: STOP_MINUTES,
      autoDeleteInterval: kept ? KEPT_MINUTES : 0,
    };
    const call: Call = { method: "POST", json, once: true, withinMs: START.withinMs };
    return parse(createdSchema, await this.#call("/sandbox", call)).id;
  }

  /** Waits until it runs, and gives its toolbox. Undefined if it has been deleted. */
  async start(id: string): Promise<Server | undefined> {
    let asked = false;
    for (let waited = 0; waited < START.withinMs; waited += START.lookMs) {
      const reply = await this.#call(`/sandbox/${id}`).catch(unlessMissing);
      const machine = reply && parse(machineSchema, reply);
      if (!machine || isDeleted(machine)) return undefined;
      const { state = "", desiredState = "started", toolboxProxyUrl, errorReason = "" } = machine;
      if (state === "started" && desiredState === "started")
        return this.#toolbox(id, toolboxProxyUrl);
      if (BROKEN.includes(state))
        throw new Failure(
          "sandbox_unavailable",
          `its machine failed: ${errorReason.slice(0, 300) || state}`,
        );
      if (ASLEEP.includes(state) && !asked) {
        asked = true;
        await this.#call(`/sandbox/${id}/start`, { method: "POST", once: true });
      }
      await new Promise((resolve) => setTimeout(resolve, START.lookMs));
    }
    throw new Failure(
      "sandbox_unavailable",
      `its machine was not running after ${START.withinMs / 1000} s`,
    );
  }

  async delete(id: string): Promise<void> {
    await this.#call(`/sandbox/${id}`, { method: "DELETE" }).catch(unlessMissing);
  }

  /** Anyone who has the address can open that one port, until it expires. */
  async previewAddress(id: string, port: number): Promise<string> {
    const query = { expiresInSeconds: String(PREVIEW_SECONDS) };
    const reply = await this.#call(`/sandbox/${id}/ports/${port}/signed-preview-url`, { query });
    return parse(previewSchema, reply).url;
  }

  /** The toolbox runs on the machine, so it gets a token for that machine and never the key. */
  async #toolbox(id: string, proxy: string): Promise<Server> {
    // The token is the same for every port.
    const { token } = parse(tokenSchema, await this.#call(`/sandbox/${id}/ports/1/preview-url`));
    return {
      url: `${proxy.replace(/\/+$/, "")}/${id}`,
      headers: { "x-daytona-preview-token": token },
      secret: token,
      fetch: this.account().fetch,
    };
  }

  async #call(path: string, call?: Call): Promise<Uint8Array> {
    const { apiKey, baseURL, fetch } = this.account();
    if (!/^[!-~]+$/.test(apiKey)) {
      const problem = apiKey ? "its API key has characters that no key has" : "it needs an API key";
      throw new Failure("no_key", problem);
    }
    const headers = { authorization: `Bearer ${apiKey}` };
    return request(
      { url: baseURL.replace(/\/+$/, ""), headers, secret: apiKey, fetch },
      path,
      call,
    );
  }
}

const isDeleted = ({ state = "", desiredState }: Status): boolean =>
  DELETED.includes(state) || desiredState === "destroyed";
