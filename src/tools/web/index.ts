import { Failure } from "../../base/failure";
import type { ToolSource } from "../api";
import { originOf } from "./address";

export type SearchService = "tavily" | "jina";

export const SEARCH_SERVICES: Record<
  SearchService,
  Record<"name" | "address" | "keysURL", string>
> = {
  tavily: { name: "Tavily", address: "https://api.tavily.com", keysURL: "https://app.tavily.com" },
  jina: { name: "Jina", address: "https://jina.ai", keysURL: "https://jina.ai/api-dashboard/" },
};

export interface WebSearchOptions {
  service: SearchService;
  apiKey: string;
}

/** The tools `web_search` and `read_page`. Queries and addresses go to that service. */
export function webSearch({ service, apiKey }: WebSearchOptions): ToolSource {
  if (!Object.hasOwn(SEARCH_SERVICES, service))
    throw new Failure("bad_input", 'The search service must be "tavily" or "jina".');
  const { name, address } = SEARCH_SERVICES[service];
  return {
    name,
    address,
    async listTools() {
      const key = String(apiKey ?? "").trim();
      if (!/^[!-~]+$/.test(key))
        throw new Error(`The key for ${name} is missing, or has a character that no key has.`);
      return (await import("./search-tools")).searchTools(service, name, key);
    },
  };
}

/** The tool `fetch`, which reaches those origins and no other. */
export function webFetch({ origins }: { origins: string[] }): ToolSource {
  if (!Array.isArray(origins)) throw new Failure("bad_input", "origins must be a list.");
  const allowed = [...new Set(origins.map(originOf))];
  return {
    name: "Web requests",
    address: allowed.join(", "),
    listTools: async () =>
      allowed.length > 0 ? [(await import("./fetch-tool")).fetchTool(allowed)] : [],
  };
}
