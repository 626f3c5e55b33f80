import { agentSchema, check } from "../../conversation/checks";
import type { AgentVersion } from "../../log/events";

/** Throws if it could not run. */
export async function checkedVersion({ source, prompt }: AgentVersion): Promise<AgentVersion> {
  check(agentSchema, { source, prompt }, "The processor");
  if (source !== undefined) (await import("./compile")).compile(source);
  return { ...(source !== undefined && { source }), ...(prompt !== undefined && { prompt }) };
}
