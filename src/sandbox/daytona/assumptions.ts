// What this sandbox takes for granted about Daytona, beyond what any machine must do.
import { untilAborted } from "../../base/abort";
import {
  type Assumptions,
  checkAssumptions,
  inFrame,
  same,
  startServer,
} from "../machine/assumptions";
import type { CheckResult, SandboxProvider } from "../sandbox";

const starts =
  "A page may create a machine, reach its toolbox with a preview token, and start Node in a terminal";

const FRAME_MS = 15_000;

function assumptionsOf(provider: SandboxProvider): Assumptions {
  return {
    async "A machine is found again by its label, with its disk, and can be deleted"({ signal }) {
      const conversationId = crypto.randomUUID();
      async function visit(command: string): Promise<string> {
        const sandbox = await provider.create({ conversationId });
        return (await sandbox.run({ command }, { signal }).finally(() => sandbox.delete())).stdout;
      }
      try {
        await visit("echo kept > ~/mark");
        same(await visit("cat ~/mark"), "kept\n");
      } finally {
        await provider.forget?.(conversationId);
      }
    },
    async "A server that npm starts has its port reported, and its signed address opens in a frame"(
      bench,
    ) {
      await inFrame(await startServer(bench), async (frame) => {
        const signal = AbortSignal.any([bench.signal, AbortSignal.timeout(FRAME_MS)]);
        const shown = new Promise<void>((resolve) =>
          addEventListener(
            "message",
            ({ source, data }) =>
              source === frame.contentWindow && data === "on purpose" && resolve(),
            { signal },
          ),
        );
        await untilAborted(shown, signal).catch(() => {
          throw new Error(
            "The frame did not show the page. Daytona may have put its warning first.",
          );
        });
      });
    },
  };
}

export const check = (provider: SandboxProvider, stop: AbortSignal): AsyncIterable<CheckResult> =>
  checkAssumptions(provider, { starts, own: assumptionsOf(provider) }, stop);
