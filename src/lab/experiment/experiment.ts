// An experiment is one turn of the real harness, with a scripted model and dummy tools.

import type { ConversationEvent, Outcome, Placement } from "../../log/events";
import type { Script, ScriptedReply } from "../../models/scripted";
import type { Conversation, PlaygroundOptions } from "../../playground";
import type { RunResult, SandboxProvider } from "../../sandbox/sandbox";

/** The pretend world outside the agent: a mailbox, a bank. It outlasts a reload. */
export interface World {
  lines(): readonly string[];
  note(line: string): void;
}

export interface Setting<Switch extends string = string> {
  /** For each switch, the place of the choice in its list. */
  chosen: Record<Switch, number>;
  /** The starter files, with the student's edits. Run their code only in QuickJS. */
  files: Record<string, string>;
  world: World;
  conversation(): Conversation;
}

export interface Stage {
  request: string;
  script: Script;
  placement?: Placement;
  /** Without `onApproval`, the student is asked. */
  options: Omit<PlaygroundOptions, "model" | "storageKey">;
  /** What came of it, from the world or the log. The script's words are no evidence. */
  result(outcome: Outcome, events: readonly ConversationEvent[]): string | Promise<string>;
}

export interface Experiment<Switch extends string = string> {
  /** The first choice of each is that of the first run. */
  switches: Record<Switch, string[]>;
  stage(setting: Setting<Switch>): Stage;
}

export const experiment = <Switch extends string>(given: Experiment<Switch>): Experiment<Switch> =>
  given;

/** Makes these calls in order, whatever comes of them. */
export const calling =
  (steps: ScriptedReply[], last = "That was my last step."): Script =>
  (results) =>
    steps[results.length] ?? { text: last };

export const schemaOf = (types: Record<string, "string" | "number">): object => ({
  type: "object",
  properties: Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }])),
  required: Object.keys(types),
});

/** The same sandbox, which also reports how each run ended, and how often the page's timer ran meanwhile. */
export const watched = (
  provider: SandboxProvider,
  onRun: (result: RunResult, beats: number) => void,
): SandboxProvider => ({
  ...provider,
  async create(options) {
    const sandbox = await provider.create(options);
    return {
      ...sandbox,
      async run(...given) {
        let beats = 0;
        const heart = setInterval(() => beats++, 100);
        const result = await sandbox.run(...given).finally(() => clearInterval(heart));
        onRun(result, beats);
        return result;
      },
    };
  },
});
