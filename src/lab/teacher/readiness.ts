// Whether this machine can do the whole lab. Each check throws what is wrong, and what follows from it.
import { messageOf } from "../../base/failure";
import { labUrl } from "../address";
import { withDummies } from "../dummies";
import { timeStart } from "../matrix/costs";
import { isUnsaved, saveProgress } from "../progress";
import { localRunners } from "../runners/runners";

const WAIT_MS = 20_000;

export const CHECKS: Record<string, () => Promise<void>> = {
  async "Work can be saved"() {
    saveProgress({});
    if (isUnsaved)
      throw new Error(
        "Site data is blocked or full. Students must hand in before they close the tab.",
      );
  },

  "Every JavaScript runner starts"() {
    const signal = AbortSignal.timeout(WAIT_MS);
    return withDummies(labUrl(), signal, async (dummies) => {
      for (const [name, runner] of Object.entries(localRunners(dummies))) {
        await timeStart((program) => runner.run({ program, signal })).catch((error: unknown) => {
          throw new Error(`${name} does not: ${messageOf(error)}`);
        });
      }
    });
  },

  async "The lab's server answers"() {
    const options = { cache: "no-store", signal: AbortSignal.timeout(WAIT_MS) } as const;
    await fetch(new URL("probe.txt", labUrl()), options).catch(() => {
      throw new Error(
        "It cannot be reached, so “Make a request” will say “not run”. The rest works.",
      );
    });
  },

  async "The page has no isolation headers"() {
    if (crossOriginIsolated)
      throw new Error(
        "The host sends COEP here, which hides the answers to frames' requests. Reload once the lab is stored for offline use.",
      );
  },

  async "The lab is stored for offline use"() {
    const late = new Promise<undefined>((resolve) => setTimeout(resolve, WAIT_MS));
    const registration = await navigator.serviceWorker?.getRegistration();
    if (!(registration && (await Promise.race([navigator.serviceWorker.ready, late]))))
      throw new Error(
        "Not yet. It may still be downloading, and a private window may not allow it. The lab works while online.",
      );
  },
};
