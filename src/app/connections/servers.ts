// The user's MCP servers. Their secrets are kept apart, as keys are, so that no backup holds them.
import * as z from "zod/mini";
import { Failure } from "../../base/failure";
import { parseJson } from "../../models/loose-json";
import { idOf } from "../../playground";
import { type McpServer, mcpServer } from "../../tools/mcp";
import { identifier } from "../../tools/mcp/names";
import { loadKey, saveKey } from "../settings/settings";
import { RETURN_PAGE } from "../sign-in/return-page";
import { connectionChanges } from "./changes";

const SERVERS = "fumehood:mcp-servers";
const SECRETS = ["token", "full address", "sign-in"] as const;

export const serverSchema = z.object({
  name: z.string(),
  /** What its rules are stored under, if not its name. A rename keeps it. */
  id: z.optional(z.string()),
  /** Without any secret. */
  address: z.string(),
  /** Whether the real address has more, which is kept as a key is. */
  shortened: z.boolean(),
  on: z.boolean(),
  remembered: z.boolean(),
  /** For signing in. It is no secret. */
  clientId: z.optional(z.string()),
  /** Whose it is, if not the user's. */
  standingAgent: z.optional(z.string()),
});

export type Server = z.output<typeof serverSchema>;
type Secret = (typeof SECRETS)[number];

export interface Draft {
  name: string;
  url: string;
  token: string;
  clientId: string;
  remembered: boolean;
}

export const allServers = (): Server[] =>
  z.catch(z.array(serverSchema), []).parse(parseJson(localStorage.getItem(SERVERS) ?? "[]"));

export const loadServers = (owner?: string): Server[] =>
  allServers().filter(({ standingAgent }) => standingAgent === owner);

function saveServers(servers: Server[], owner: string | undefined): void {
  const others = allServers().filter(({ standingAgent }) => standingAgent !== owner);
  localStorage.setItem(SERVERS, JSON.stringify([...others, ...servers]));
  connectionChanges.emit();
}

const keyName = ({ name, address, standingAgent }: Server, secret: Secret): string =>
  `${address} (${secret} of ${name}${standingAgent ? `, for ${standingAgent}` : ""})`;
const loadSecret = (server: Server, secret: Secret): string =>
  loadKey(keyName(server, secret)).value;
const saveSecret = (server: Server, secret: Secret, value: string): void =>
  saveKey(keyName(server, secret), { value, remembered: server.remembered });

export const isSignedIn = (server: Server): boolean => loadSecret(server, "sign-in") !== "";

export const draftOf = (server: Server): Draft => ({
  name: server.name,
  url: server.shortened ? loadSecret(server, "full address") : server.address,
  token: loadSecret(server, "token"),
  clientId: server.clientId ?? "",
  remembered: server.remembered,
});

/** A server that was renamed may still have this name as its id. */
function freeId(name: string, others: Server[]): string {
  const taken = others.map((each) => identifier(idOf(each)));
  let id = name;
  for (let count = 2; taken.includes(identifier(id)); count++) id = `${name} ${count}`;
  return id;
}

/** Throws if the draft is not valid. */
export function saveServer(draft: Draft, old?: Server, standingAgent?: string): Server {
  const clientId = draft.clientId.trim() || undefined;
  const oauth = { redirectUrl: RETURN_PAGE, clientId };
  const { name, address } = mcpServer({ ...draft, name: draft.name.trim(), oauth });
  const url = new URL(draft.url).href;
  const others = loadServers(standingAgent).filter((each) => each.name !== old?.name);
  if (others.some((each) => identifier(each.name) === identifier(name)))
    throw new Failure("bad_input", `There is already a server named ${name}.`);
  const { remembered } = draft;
  const id = old ? idOf(old) : freeId(name, others);
  const server = {
    name,
    ...(id !== name && { id }),
    address,
    shortened: url !== address,
    on: old?.on ?? true,
    remembered,
    clientId,
    standingAgent,
  };
  const keepsSignIn = old && draftOf(old).url === url && old.clientId === clientId;
  const signIn = keepsSignIn ? loadSecret(old, "sign-in") : "";
  if (old) forgetSecrets(old);
  saveSecret(server, "token", draft.token.trim());
  saveSecret(server, "full address", server.shortened ? url : "");
  saveSecret(server, "sign-in", signIn);
  saveServers(
    [...others, server].sort((a, b) => a.name.localeCompare(b.name)),
    standingAgent,
  );
  return server;
}

/** Adds a server from a backup, without its secrets, unless one here has its name or its id. */
export function restoreServer(server: Server): void {
  const here = loadServers(server.standingAgent);
  const namesOf = (each: Server): string[] => [each.name, idOf(each)].map(identifier);
  if (here.flatMap(namesOf).some((name) => namesOf(server).includes(name))) return;
  saveServers([...here, server], server.standingAgent);
}

/** Whether a server from outside can be used as it is. One that cannot would keep the app from starting. */
export function isUsable({ name, id, address }: Server): boolean {
  try {
    return mcpServer({ name, id, url: address }).address === address;
  } catch {
    return false;
  }
}

export function switchServer({ name, standingAgent: owner }: Server, on: boolean): void {
  saveServers(
    loadServers(owner).map((each) => (each.name === name ? { ...each, on } : each)),
    owner,
  );
}

export function removeServer(server: Server): void {
  forgetSecrets(server);
  const owner = server.standingAgent;
  saveServers(
    loadServers(owner).filter(({ name }) => name !== server.name),
    owner,
  );
}

function forgetSecrets(server: Server): void {
  for (const secret of SECRETS) saveSecret(server, secret, "");
}

/** A server that has not changed keeps its session. */
const sources = new Map<string, McpServer>();
const identityOf = (server: Server): string => JSON.stringify([server, draftOf(server)]);

export function sourceOf(server: Server): McpServer {
  const source = sources.get(identityOf(server)) ?? newSource(server);
  sources.set(identityOf(server), source);
  return source;
}

/** Those that are switched on. Those that were changed or removed are closed. */
export function mcpSources(owner?: string): McpServer[] {
  const current = allServers().map(identityOf);
  for (const [identity, source] of sources) {
    if (current.includes(identity)) continue;
    sources.delete(identity);
    void source.close();
  }
  return loadServers(owner)
    .filter(({ on }) => on)
    .map(sourceOf);
}

function newSource(server: Server): McpServer {
  const draft = draftOf(server);
  const store = {
    load: () => loadSecret(server, "sign-in"),
    save: (text: string) => saveSecret(server, "sign-in", text),
  };
  const url = draft.url || server.address;
  const oauth = { redirectUrl: RETURN_PAGE, clientId: server.clientId, store };
  const source = mcpServer({ ...draft, id: server.id, url, oauth });
  if (draft.url) return source;
  const forgotten = (): Promise<never> =>
    Promise.reject(
      new Failure(
        "address_forgotten",
        `The full address of ${server.name} may hold a key, so it was not remembered. Enter it again in Connections.`,
      ),
    );
  return { ...source, listTools: forgotten, signIn: forgotten };
}
