import * as z from "zod";
import { callable, checkedOptions, optionsSchema } from "../conversation/checks";
import { Setup } from "../conversation/setup";
import { namedOnce, standingAgentSchema } from "../features/standing/schemas";
import { StandingSetup } from "../features/standing/setup";
import type { Ask } from "../loop/settings";
import type { PlaygroundOptions } from "./api";

const schema = optionsSchema.extend({
  storageKey: z.string().min(1).optional(),
  sync: z.object({ connector: z.object({ open: callable }) }).optional(),
  standingAgents: namedOnce(standingAgentSchema).optional(),
  onTriggered: callable.optional(),
  searchByMeaning: z
    .union([z.boolean(), z.object({ baseURL: z.string(), onProgress: callable }).partial()])
    .optional(),
});

/** What the user's conversations run with, and what each standing agent's do. */
export class PlaygroundSetup extends Setup {
  readonly standingAgents: ReadonlyMap<string, StandingSetup>;

  constructor(
    readonly options: PlaygroundOptions,
    ask?: Ask,
  ) {
    super(checkedOptions(options, schema), ask);
    this.standingAgents = new Map(
      options.standingAgents?.map((agent) => [
        agent.name,
        new StandingSetup(agent, options, this.ask),
      ]),
    );
  }
}
