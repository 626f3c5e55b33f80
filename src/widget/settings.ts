// What the element's attributes and properties add up to, and what is wrong with them.

import { isJsonObject } from "../log/events";
import type { PlaygroundOptions } from "../playground";
import { hostToolProblems } from "../tools/check-host-tools";
import type { WidgetProperties } from "./api";

const SWITCHES = ["launcher", "open", "workbench"];
const TEXTS = ["base-url", "model", "storage-key", "instructions", "theme"];
export const ATTRIBUTES = [...TEXTS, ...SWITCHES, "api-key"];

const holdsOnly = (types: string[], value: unknown): boolean =>
  isJsonObject(value) &&
  Object.values(value).every((each) => each === undefined || types.includes(typeof each));

/** What each property takes. The harness checks `options` and `files` further. */
export const PROPERTIES = {
  options: ["an object", isJsonObject],
  files: [
    "an object with a string or a Uint8Array for each path",
    (value) =>
      isJsonObject(value) &&
      !(Symbol.iterator in value) &&
      Object.values(value).every((each) => typeof each === "string" || each instanceof Uint8Array),
  ],
  starters: [
    "a list of texts",
    (value) => Array.isArray(value) && holdsOnly(["string"], { ...value }),
  ],
  labels: ["an object of texts or functions", (value) => holdsOnly(["string", "function"], value)],
  renderers: ["an object of functions", (value) => holdsOnly(["function"], value)],
} satisfies Record<keyof WidgetProperties, [string, (value: unknown) => boolean]>;

export type Property = keyof typeof PROPERTIES;

export interface Settings extends Omit<WidgetProperties, "options"> {
  options: PlaygroundOptions;
  theme?: string;
  launcher: boolean;
  workbench: boolean;
  isVisible: boolean;
  /** No turn can start until these are mended. */
  faults: string[];
  /** These are only reported. */
  warnings: string[];
}

export function readSettings(element: Element, given: WidgetProperties): Settings {
  const attribute = (name: string): string | undefined => element.getAttribute(name) || undefined;
  const isOn = (name: string): boolean => element.hasAttribute(name) && attribute(name) !== "false";
  const wrong = (Object.keys(PROPERTIES) as Property[]).filter(
    (name) => given[name] != null && !PROPERTIES[name][1](given[name]),
  );
  const { options: own, ...properties }: WidgetProperties = Object.fromEntries(
    Object.entries(given).filter(([name, value]) => value && !wrong.includes(name as Property)),
  );
  const { baseURL = attribute("base-url") ?? "", name = attribute("model") ?? "" } =
    own?.model ?? {};
  const options = {
    ...own,
    model: { ...own?.model, baseURL, name },
    storageKey: own?.storageKey ?? attribute("storage-key"),
    instructions: own?.instructions ?? attribute("instructions"),
  };
  const theme = attribute("theme");

  const faults = [
    globalThis.isSecureContext === false &&
      "This page is not secure. Serve it over https, or from localhost.",
    ...wrong.map((name) => `The property ${name} must be ${PROPERTIES[name][0]}.`),
    !baseURL && 'The model has no address. Add an attribute such as base-url="/api/model".',
    baseURL &&
      !/^https?:$/.test(URL.parse(baseURL, location.href)?.protocol ?? "") &&
      `base-url="${baseURL}" is not a web address. Start it with https://, http:// or /.`,
    !name && 'The model has no name. Add the attribute model="NAME".',
    ...hostToolProblems(options.tools ?? []).map((problem) => `${problem}.`),
  ];
  const warnings = [
    theme &&
      !["light", "dark", "system"].includes(theme) &&
      `theme="${theme}" is not a theme. Use "light", "dark" or "system".`,
    element.hasAttribute("api-key") &&
      "There is no api-key attribute, since every visitor could read it. Keep the key behind a proxy.",
    ...element.getAttributeNames().map(misspelling),
  ];
  return {
    ...properties,
    options,
    theme,
    launcher: isOn("launcher"),
    workbench: isOn("workbench"),
    isVisible: element.isConnected && (!isOn("launcher") || isOn("open")),
    faults: faults.filter((text): text is string => Boolean(text)),
    warnings: warnings.filter((text): text is string => Boolean(text)),
  };
}

function misspelling(name: string): string | undefined {
  const letters = (text: string): string => text.replace(/[-_]|s$/g, "");
  const meant = TEXTS.find((known) => known !== name && letters(known) === letters(name));
  if (meant) return `The attribute ${name} is spelled ${meant}.`;
  if (name in PROPERTIES) return `${name} is a property, not an attribute. Set it from a script.`;
}
