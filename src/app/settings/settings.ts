import * as z from "zod/mini";
import { APIS, EFFORTS } from "../../log/events";
import { priceSchema } from "../../log/trace-prices";
import { parseJson } from "../../models/loose-json";
import { agentsSchema } from "../agents/agent-schema";

export const PREFIX = "fumehood:";
const SETTINGS = `${PREFIX}settings`;
const KEYS = `${PREFIX}keys`;
const ERASED = `${PREFIX}erased`;

export const modelSchema = z.object({
  baseURL: z.string(),
  name: z.string(),
  api: z.optional(z.enum(APIS)),
  contextWindow: z.optional(z.number()),
  maxOutputTokens: z.optional(z.number()),
  effort: z.optional(z.enum(EFFORTS)),
  temperature: z.optional(z.number()),
  small: z.optional(z.boolean()),
  /** It runs in the tab, and `baseURL` is the address that its file is stored under. */
  inTab: z.optional(z.boolean()),
  /** How a WebSocket signs in, if one is to be tried. */
  socket: z.optional(z.enum(["cookie", "key"])),
});

export type SavedModel = z.output<typeof modelSchema>;

export const settingsSchema = z.object({
  format: z.catch(z.literal(1), 1),
  /** The one that new conversations begin with. */
  model: z.catch(z.optional(modelSchema), undefined),
  /** Every one that the user has saved, the latest first. */
  models: z.catch(z.array(modelSchema), []),
  /** Names at the same server, for attempts and subagents. */
  otherModels: z.catch(z.array(z.string()), []),
  limits: z.catch(z.object({ steps: z.number(), tokens: z.optional(z.number()) }), { steps: 50 }),
  /** The sandboxes whose terms the user has accepted. */
  consented: z.catch(z.array(z.string()), []),
  searchByMeaning: z.catch(z.boolean(), false),
  consolidateWhenIdle: z.catch(z.boolean(), false),
  /** By a model's name, for a million tokens. */
  prices: z.catch(z.record(z.string(), priceSchema), {}),
  /** The version that new conversations begin with. */
  agent: z.catch(z.partial(z.object({ source: z.string(), prompt: z.string() })), {}),
  standingAgents: z.catch(agentsSchema, []),
  theme: z.catch(z.enum(["system", "light", "dark"]), "system"),
});

export type Settings = z.output<typeof settingsSchema>;

export function loadSettings(): Settings {
  return settingsSchema.parse(Object(parseJson(localStorage.getItem(SETTINGS) ?? "{}")));
}

export function saveSettings(change: Partial<Settings>): Settings {
  const saved = loadSettings();
  const isMoving = change.model && !isSameAddress(change.model.baseURL, saved.model?.baseURL ?? "");
  if (isMoving) saved.otherModels = [];
  localStorage.setItem(SETTINGS, JSON.stringify({ ...saved, ...change }));
  return loadSettings();
}

export interface Key {
  value: string;
  /** Otherwise it lasts until the tab closes. */
  remembered: boolean;
}

export const NO_KEY: Key = { value: "", remembered: false };

/** Keys are filed under the address that they were entered for, and looked up only by it. */
const keyName = (baseURL: string): string => `${KEYS}:${baseURL.trim().replace(/\/+$/, "")}`;

export const isSameAddress = (a: string, b: string): boolean => keyName(a) === keyName(b);

export function loadKey(baseURL: string): Key {
  const remembered = localStorage.getItem(keyName(baseURL));
  return {
    value: remembered ?? sessionStorage.getItem(keyName(baseURL)) ?? "",
    remembered: remembered !== null,
  };
}

export function saveKey(baseURL: string, { value, remembered }: Key): void {
  localStorage.removeItem(keyName(baseURL));
  sessionStorage.removeItem(keyName(baseURL));
  if (value !== "") (remembered ? localStorage : sessionStorage).setItem(keyName(baseURL), value);
}

export const addressesWithRememberedKeys = (): string[] =>
  Object.keys(localStorage).flatMap((name) =>
    name.startsWith(`${KEYS}:`) ? name.slice(KEYS.length + 1) : [],
  );

export const allKeys = (): string[] =>
  [localStorage, sessionStorage].flatMap((store) =>
    Object.keys(store).flatMap((name) => (name.startsWith(KEYS) && store.getItem(name)) || []),
  );

/** Keys too, also those that other tabs hold for their session. */
export function eraseSettings(): void {
  for (const store of [localStorage, sessionStorage]) eraseFrom(store);
  const tabs = new BroadcastChannel(ERASED);
  tabs.postMessage(null);
  tabs.close();
}

export function followErasure(listener: () => void): () => void {
  const tabs = new BroadcastChannel(ERASED);
  tabs.onmessage = () => {
    eraseFrom(sessionStorage);
    listener();
  };
  return () => tabs.close();
}

/** Other pages on this origin may keep their own things there. */
function eraseFrom(store: Storage): void {
  for (const name of Object.keys(store)) if (name.startsWith(PREFIX)) store.removeItem(name);
}
