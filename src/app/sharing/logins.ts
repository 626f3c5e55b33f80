// The server that shares conversations. Its secret is kept as a key, and no backup holds any of it.
import * as z from "zod";
import { parseJson } from "../../models/loose-json";
import type { OpenPlayground } from "../../playground";
import { nats } from "../../sync";
import type { Sync } from "../../sync/api";
import { loadKey } from "../settings/settings";
import { SERVER } from "./storage-key";

export const MAX_NAME_LENGTH = 60;

function isAddress(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^wss?:$/.test(url.protocol) && !url.username && !url.password;
}

export const loginSchema = z.object({
  address: z.string().refine(isAddress),
  signIn: z.enum(["password", "token", "creds"]),
  user: z.string(),
  secret: z.string().default(""),
  name: z.string().trim().min(1).max(MAX_NAME_LENGTH).default("Reader"),
});

export type Login = z.output<typeof loginSchema>;
export type Credentials = Pick<Login, "signIn" | "user" | "secret">;

export const hostOf = ({ address }: Login): string => new URL(address).host;

const loginIn = (store: Storage): Login | undefined =>
  loginSchema.safeParse(parseJson(store.getItem(SERVER) ?? "")).data;

/** Its secret is empty in a tab that was not given it. */
export function ownLogin(): Login | undefined {
  const saved = loginIn(localStorage);
  return saved && { ...saved, secret: loadKey(saved.address).value };
}

/** In this tab, it takes the place of the user's own. */
export const linkLogin = (): Login | undefined => loginIn(sessionStorage);

const syncOf = ({ address, signIn, user, secret, name }: Login): Sync =>
  nats({ servers: address, name, [signIn]: secret, ...(signIn === "password" && { user }) });

let last: { settings: string; sync: Sync } | undefined;

/** The same object until the settings change, since another would connect anew. */
export function currentSync(): Sync | undefined {
  const login = linkLogin() ?? ownLogin();
  if (!login?.secret) return undefined;
  const settings = JSON.stringify(login);
  if (last?.settings !== settings) last = { settings, sync: syncOf(login) };
  return last.sync;
}

/** On a connection of its own, so that a mistake does not end the one that works. */
export async function tryLogin(
  playground: OpenPlayground,
  login: Login,
): Promise<{ canWrite: boolean; ids: string[] }> {
  if (!isAddress(login.address))
    throw new Error("The address must start with wss:// or ws://, and hold no password.");
  if (login.name === "") throw new Error("Give the name that others will see.");
  const { model } = playground.setup;
  const trial = await playground.openThrowaway({ model, sync: syncOf(login) });
  try {
    const { canWrite } = await trial.checkServer();
    return { canWrite, ids: (await trial.list()).map(({ id }) => id) };
  } finally {
    await trial.close();
  }
}
