import { checkVersion } from "../../conversation/checks";
import type { AgentVersion } from "../../log/events";

/** Throws if it could not run. */
export async function checkedVersion({ source, prompt }: AgentVersion): Promise<AgentVersion> {
  checkVersion({ source, prompt });
  if (source !== undefined) (await import("./compile")).compile(source);
  return { ...(source !== undefined && { source }), ...(prompt !== undefined && { prompt }) };
}
