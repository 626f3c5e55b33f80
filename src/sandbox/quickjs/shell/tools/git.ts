import type * as Git from "../../git/main";
import type { Tool } from "../system/call";
import { loadBundle } from "../system/load-bundle";

export const git: Tool = async (call) =>
  (await loadBundle<typeof Git>(call.caller.machine.run.job.gitUrl)).git(call);
