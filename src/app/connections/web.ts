// Web search and the fetch tool's origins. The key is kept apart, so that no backup holds it.
import * as z from "zod/mini";
import { parseJson } from "../../models/loose-json";
import type { ToolSource } from "../../tools/api";
import { SEARCH_SERVICES, type SearchService, webFetch, webSearch } from "../../tools/web";
import { originOf } from "../../tools/web/address";
import { type Key, loadKey, NO_KEY, saveKey } from "../settings/settings";
import { connectionChanges } from "./changes";

const WEB = "fumehood:web";

export const webSchema = z.object({
  service: z.catch(z.optional(z.enum(Object.keys(SEARCH_SERVICES) as SearchService[])), undefined),
  // One that `webFetch` refuses would keep the app from starting.
  origins: z.catch(z.array(z.string().check(z.refine(isOrigin))), []),
});

type Web = z.output<typeof webSchema>;

function isOrigin(text: string): boolean {
  try {
    return originOf(text) === text;
  } catch {
    return false;
  }
}

export const loadWeb = (): Web =>
  webSchema.parse(Object(parseJson(localStorage.getItem(WEB) ?? "{}")));

function saveWeb(change: Partial<Web>): void {
  localStorage.setItem(WEB, JSON.stringify({ ...loadWeb(), ...change }));
  connectionChanges.emit();
}

/** Adds what a backup has. A search service that is chosen here stays. */
export function restoreWeb({ service, origins }: Web): void {
  const here = loadWeb();
  const all = [...new Set([...here.origins, ...origins])].sort();
  saveWeb({ service: here.service ?? service, origins: all });
}

export const searchKeyOf = (service?: SearchService): Key =>
  service ? loadKey(SEARCH_SERVICES[service].address) : NO_KEY;

/** Any other service's key is forgotten. */
export function saveSearch(service: SearchService | undefined, key: Key): void {
  for (const [each, { address }] of Object.entries(SEARCH_SERVICES))
    saveKey(address, each === service ? { ...key, value: key.value.trim() } : NO_KEY);
  saveWeb({ service });
}

/** Throws if it is not an origin. */
export function addOrigin(typed: string): void {
  saveWeb({ origins: [...new Set([...loadWeb().origins, originOf(typed)])].sort() });
}

export function removeOrigin(origin: string): void {
  saveWeb({ origins: loadWeb().origins.filter((each) => each !== origin) });
}

export const searchSource = (service: SearchService): ToolSource =>
  webSearch({ service, apiKey: searchKeyOf(service).value });

export function webSources(): ToolSource[] {
  const { service, origins } = loadWeb();
  return [
    ...(service ? [searchSource(service)] : []),
    ...(origins.length > 0 ? [webFetch({ origins })] : []),
  ];
}
