import { codeOf, Failure, messageOf } from "../../base/failure";
import { MachineSandbox } from "../machine/machine-sandbox";
import type { Limits, Sandbox, SandboxOptions } from "../sandbox";
import { Api } from "./api";
import { RemoteMachine } from "./remote-machine";
import { type Account, Refusal } from "./request";

/** A conversation's machine is found by its label, and outlasts the sandbox. Any other goes with it. */
export async function createSandbox(
  options: SandboxOptions,
  limits: Required<Limits>,
  account: () => Account,
): Promise<Sandbox> {
  if (typeof WebSocket === "undefined")
    throw new Failure("unsupported", "daytona() needs WebSocket, which Node has from version 22.");
  const { conversationId, onNotice } = options;
  const api = new Api(account);
  const label = conversationId ?? crypto.randomUUID();
  let id: string | undefined;
  let machine: RemoteMachine | undefined;

  async function findOrCreate(): Promise<RemoteMachine> {
    const found = await api.find(label);
    // A broken one would be found for ever.
    for (const each of found) if (each.isBroken) await api.delete(each.id).catch(() => {});
    // The list may lag behind, so the last one is tried even if it is not there.
    const candidates =
      found.some((each) => each.id === id) || !id ? found : [...found, { id, isBroken: false }];
    const earlier = id;
    id = candidates.find(({ isBroken }) => !isBroken)?.id;
    const existing = id === undefined ? undefined : await api.start(id);
    const current = existing && id ? id : await api.create(label, conversationId !== undefined);
    id = current;
    const toolbox = existing ?? (await api.start(current));
    if (!toolbox) throw new Failure("sandbox_unavailable", "its machine was deleted as it started");
    if (earlier && earlier !== current)
      onNotice?.(
        "The Daytona machine is gone, and this is a new one. It has the workspace's files, but whatever was installed must be installed again.",
      );
    return new RemoteMachine(toolbox, existing !== undefined, (port) =>
      api.previewAddress(current, port),
    );
  }

  async function connect(): Promise<RemoteMachine> {
    machine?.close();
    try {
      machine = await findOrCreate();
      await machine.takeOver();
      return machine;
    } catch (error) {
      const isKey =
        codeOf(error) === "no_key" || (error instanceof Refusal && error.status === 401);
      throw new Failure(
        "sandbox_unavailable",
        `Daytona could not start: ${messageOf(error)
          .replace(/^Daytona/, "it")
          .replace(/\.$/, "")}. ${isKey ? "Check the API key" : "Try again"}, or use QuickJS.`,
      );
    }
  }

  async function release(): Promise<void> {
    machine?.close();
    if (id && conversationId === undefined) await api.delete(id);
  }

  return MachineSandbox.start({ ...options, limits, folder: "workspace", connect, release });
}

export async function forget(conversationId: string, account: () => Account): Promise<void> {
  const api = new Api(account);
  for (const { id } of await api.find(conversationId)) await api.delete(id);
}
