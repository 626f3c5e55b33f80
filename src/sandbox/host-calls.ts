import { messageOf } from "../base/failure";
import type { HostFunctions } from "./sandbox";

/** `json` is missing where the value is undefined. */
export type HostCall = { id: number; name: string; json?: string };
export type HostReply = { id: number; json?: string; error?: string };

/** Further calls wait their turn, so that code cannot swamp the page. */
export const MAX_HOST_CALLS_IN_FLIGHT = 64;

/** The page parses each input on its main thread. */
export const MAX_HOST_INPUT_LENGTH: number = 8 * 1024 * 1024;
export const MAX_HOST_NAME_LENGTH = 256;

const MAX_LISTED = 30;

export async function callHost(
  host: HostFunctions,
  { id, name, json }: HostCall,
): Promise<HostReply> {
  try {
    const run = Object.hasOwn(host, name) ? host[name] : undefined;
    if (!run) {
      const all = Object.keys(host);
      const names =
        all.slice(0, MAX_LISTED).join(", ") + (all.length > MAX_LISTED ? "…" : "") || "none";
      return { id, error: `host.${name} does not exist. Host functions: ${names}.` };
    }
    return { id, json: JSON.stringify(await run(json === undefined ? json : JSON.parse(json))) };
  } catch (error) {
    return { id, error: messageOf(error) };
  }
}
