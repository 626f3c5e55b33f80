// What this sandbox takes for granted about StackBlitz's runtime, beyond what any machine must do.
import {
  type Assumptions,
  checkAssumptions,
  inFrame,
  startServer,
  until,
} from "../machine/assumptions";
import type { CheckResult, SandboxProvider } from "../sandbox";

const starts = "It boots in a frame of ours, and Node starts";

const own: Assumptions = {
  async "A server that npm starts has its port reported, and a preview in a frame reports its errors"(
    bench,
  ) {
    const reported = (): boolean => bench.notices.some((text) => text.includes("on purpose"));
    await inFrame(await startServer(bench), () => until(reported, bench.signal));
  },
};

export const check = (provider: SandboxProvider, stop: AbortSignal): AsyncIterable<CheckResult> =>
  checkAssumptions(provider, { starts, own }, stop);
