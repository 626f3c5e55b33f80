import type { Script, ScriptedReply } from "../../models/scripted";
import type { FileMap } from "../../workspace/files";

export interface Starter {
  files: FileMap;
  request: string;
  /** Its words and code are written in advance. What it reports comes from running that code. */
  script: Script;
}

interface Step extends ScriptedReply {
  /** For a step that may well fail: unless it printed this, the tour says why it ends. */
  unless?: { printed: RegExp; say: string };
}

/** Such a step changed nothing, so it is played again. */
const CUT_OFF = /Stopped: the run was cancelled|The call did not run\.|outcome unknown\./;

/** Plays the steps, and then answers from their results. `answer` gives nothing if they went wrong. */
export function playing(steps: Step[], answer: (results: string[]) => string | undefined): Script {
  return (all) => {
    const results = all.filter((result) => !CUT_OFF.test(result));
    const { unless } = steps[results.length - 1] ?? {};
    if (unless && !unless.printed.test(results.at(-1) ?? "")) return { text: unless.say };
    const step = steps[results.length];
    if (step) return step;
    const text = answer(results);
    if (!text)
      return {
        text: "A step did not go as this script expects, so it has no answer. Open the steps above to see why.",
      };
    return {
      text: `${text}\n\nMy words were scripted, but every step really ran in this tab: open one to see it. To ask your own questions, connect a model.`,
    };
  };
}
