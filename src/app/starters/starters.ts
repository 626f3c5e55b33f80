import { SCRIPTED_HOST } from "../../log/events";
import type { ModelOptions } from "../../models/model";
import type { Starter } from "./starter";

export const STARTERS = {
  spreadsheet: { title: "Analyse a spreadsheet", load: () => import("./spreadsheet/starter") },
  report: { title: "Write a Word report", load: () => import("./report/starter") },
  "failing-test": { title: "Fix a failing test", load: () => import("./failing-test/starter") },
  "small-app": { title: "Build a small app", load: () => import("./small-app/starter") },
} satisfies Record<string, { title: string; load(): Promise<{ default: Starter }> }>;

export type StarterName = keyof typeof STARTERS;

export function scriptedModel(starter: StarterName): ModelOptions {
  return {
    baseURL: `https://${SCRIPTED_HOST}/v1`,
    name: `scripted-${starter}`,
    async fetch(input, init) {
      const { scriptedFetch } = await import("../../models/scripted");
      return scriptedFetch((await STARTERS[starter].load()).default.script)(input, init);
    },
  };
}

export const scriptedModelNamed = (name: string): ModelOptions | undefined =>
  (Object.keys(STARTERS) as StarterName[]).map(scriptedModel).find((model) => model.name === name);
