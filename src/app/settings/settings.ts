import * as z from "zod";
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
  api: z.enum(APIS).optional(),
  contextWindow: z.number().optional(),
  maxOutputTokens: z.number().optional(),
  effort: z.enum(EFFORTS).optional(),
  temperature: z.number().optional(),
  small: z.boolean().optional(),
  /** It runs in the tab, and `baseURL` is the address that its file is stored under. */
  inTab: z.boolean().optional(),
  /** How a WebSocket signs in, if one is to be tried. */
  socket: z.enum(["cookie", "key"]).optional(),
});

export type SavedModel = z.output<typeof modelSchema>;

export const settingsSchema = z.object({
  format: z.literal(1).catch(1),
  /** The one that new conversations begin with. */
  model: modelSchema.optional().catch(undefined),
  /** Every one that the user has saved, the latest first. */
  models: z.array(modelSchema).catch([]),
  /** Names at the same server, for attempts and subagents. */
  otherModels: z.array(z.string()).catch([]),
  limits: z.object({ steps: z.number(), tokens: z.number().optional() }).catch({ steps: 50 }),
  /** The sandboxes whose terms the user has accepted. */
  consented: z.array(z.string()).catch([]),
  searchByMeaning: z.boolean().catch(false),
  consolidateWhenIdle: z.boolean().catch(false),
  /** By a model's name, for a million tokens. */
  prices: z.record(z.string(), priceSchema).catch({}),
  /** The version that new conversations begin with. */
  agent: z.object({ source: z.string(), prompt: z.string() }).partial().catch({}),
  standingAgents: agentsSchema.catch([]),
  theme: z.enum(["system", "light", "dark"]).catch("system"),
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
