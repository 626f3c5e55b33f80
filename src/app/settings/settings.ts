import * as z from "zod";
import { parseJson } from "../../models/loose-json";
import type { ModelOptions } from "../../models/model";

const SETTINGS = "fumehood:settings";
const KEYS = "fumehood:keys";

const settingsSchema = z.object({
  format: z.literal(1).catch(1),
  model: z
    .object({
      baseURL: z.string(),
      name: z.string(),
      api: z.enum(["chat", "responses"]).optional(),
      contextWindow: z.number().optional(),
    })
    .optional()
    .catch(undefined),
  limits: z.object({ steps: z.number(), tokens: z.number().optional() }).catch({ steps: 50 }),
  /** The sandboxes whose terms the user has accepted. */
  consented: z.array(z.string()).catch([]),
  theme: z.enum(["system", "light", "dark"]).catch("system"),
});

export type Settings = z.output<typeof settingsSchema>;

export function loadSettings(): Settings {
  return settingsSchema.parse(Object(parseJson(localStorage.getItem(SETTINGS) ?? "{}")));
}

export function saveSettings(change: Partial<Settings>): Settings {
  localStorage.setItem(SETTINGS, JSON.stringify({ ...loadSettings(), ...change }));
  return loadSettings();
}

export interface Key {
  value: string;
  /** Otherwise it lasts until the tab closes. */
  remembered: boolean;
}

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

export function chosenModel(): ModelOptions | undefined {
  const { model } = loadSettings();
  return model && { ...model, apiKey: loadKey(model.baseURL).value };
}
