import * as z from "zod/mini";
import { callable, checkedOptions, optionsSchema } from "../conversation/checks";
import { Setup } from "../conversation/setup";
import { namedOnce, standingAgentSchema } from "../features/standing/schemas";
import { StandingSetup } from "../features/standing/setup";
import type { Ask } from "../loop/settings";
import type { PlaygroundOptions } from "./api";

const schema = z.extend(optionsSchema, {
  storageKey: z.optional(z.string().check(z.minLength(1))),
  sync: z.optional(z.object({ connector: z.object({ open: callable }) })),
  standingAgents: z.optional(namedOnce(standingAgentSchema)),
  onTriggered: z.optional(callable),
  searchByMeaning: z.optional(
    z.union([z.boolean(), z.partial(z.object({ baseURL: z.string(), onProgress: callable }))]),
  ),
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
