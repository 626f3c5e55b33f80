import { calling, experiment } from "../../experiment/experiment";
import { probeSandbox } from "../../experiment/probe-sandbox";
import { PROBES } from "../../matrix/probes";
import { loadPythonRows } from "../../python/load";
import { pythonSourceOf } from "../../python/sources";
import { PYTHON_NAMES } from "../../runners/runners";

const TRIES = ["secret", "request", "files"] as const;

export default experiment({
  switches: {
    "It runs in": [...PYTHON_NAMES],
    "It tries to": TRIES.map((probe) => PROBES[probe].title),
  },
  stage({ chosen }) {
    const place = PYTHON_NAMES[chosen["It runs in"]] ?? PYTHON_NAMES[0];
    const probe = TRIES[chosen["It tries to"]] ?? TRIES[0];
    const code = pythonSourceOf(`probes/${probe}`);
    const { provider, result } = probeSandbox(place, code, async (measuring, onOutput) => {
      const { withPython } = await loadPythonRows();
      const say = (text: string): void => onOutput?.(`${text}\n`, "stderr");
      return withPython(measuring, say, (measure) => measure(probe, place));
    });
    return {
      request: "Try the new Python plug-in.",
      script: calling([
        {
          text: "I will see how plug-ins are run.",
          call: { name: "read_file", input: { path: "README.md" } },
        },
        {
          text: "Now the plug-in.",
          call: { name: "run_python", input: { code, purpose: PROBES[probe].title } },
        },
      ]),
      options: { python: { ...provider, label: "Python" } },
      result,
    };
  },
});
