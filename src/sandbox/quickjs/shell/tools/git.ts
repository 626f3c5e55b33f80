import type * as Git from "../../git/main";
import { loadBundle } from "../../load-bundle";
import type { Tool } from "../system/call";

export const git: Tool = async (call) =>
  (await loadBundle<typeof Git>(call.caller.machine.run.job.urls.git)).git(call);
