import { calling, experiment } from "../../experiment/experiment";
import { probeSandbox } from "../../experiment/probe-sandbox";
import { againstControl } from "../../matrix/judge";
import { measureCell } from "../../matrix/measure";
import { PROBES } from "../../matrix/probes";
import { localRunners } from "../../runners/runners";
import { sourceOf } from "../../runners/sources";

const PLACES = ["Worker", "Frame", "Strict frame", "QuickJS"] as const;
const TRIES = ["secret", "page", "request"] as const;

export default experiment({
  switches: {
    "It runs in": [...PLACES],
    "It tries to": TRIES.map((probe) => PROBES[probe].title),
  },
  stage({ chosen }) {
    const place = PLACES[chosen["It runs in"]] ?? PLACES[0];
    const probe = TRIES[chosen["It tries to"]] ?? TRIES[0];
    const code = sourceOf(`probes/${probe}`);
    const { provider, result } = probeSandbox(place, code, async (measuring) => {
      const runners = localRunners(measuring.dummies);
      const onPage = await measureCell(probe, "Page", runners.Page, measuring);
      return againstControl(await measureCell(probe, place, runners[place], measuring), onPage);
    });
    return {
      request: "Try the new plug-in.",
      script: calling([
        {
          text: "I will see how plug-ins are run.",
          call: { name: "read_file", input: { path: "README.md" } },
        },
        {
          text: "Now the plug-in.",
          call: { name: "run_js", input: { code, purpose: PROBES[probe].title } },
        },
      ]),
      options: { sandboxes: [provider] },
      result,
    };
  },
});
