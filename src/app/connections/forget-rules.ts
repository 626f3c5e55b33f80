// Rules go with the connection that they were for.

import type { OpenPlayground } from "../../playground";
import { idOf } from "../../playground";
import { connectionChanges } from "./changes";
import { allServers } from "./servers";
import { webSources } from "./web";

interface Connection {
  id: string;
  owner?: string;
  /** Web search and web requests are only ever switched off, so their denials stay. */
  loses: "all" | "grants";
}

const connections = (): Connection[] => [
  ...allServers().map((each) => ({
    id: idOf(each),
    owner: each.standingAgent,
    loses: "all" as const,
  })),
  ...webSources().map((each) => ({ id: idOf(each), loses: "grants" as const })),
];

export function forgetRulesOfRemoved(playground: OpenPlayground): void {
  let known = connections();
  connectionChanges.add(() => {
    const before = known;
    known = connections();
    const has = (id: string, owner?: string): boolean =>
      known.some((each) => each.id === id && each.owner === owner);
    for (const { id, owner, loses } of before.filter(({ id, owner }) => !has(id, owner))) {
      // An agent may have had rules of its own for the user's connection.
      const agents = owner ? [] : [...playground.setup.standingAgents.keys()];
      // If storage fails, so does the next turn.
      for (const home of [owner, ...agents.filter((agent) => !has(id, agent))])
        playground
          .scopeOf(home)
          .rules.forget(id, loses)
          .catch(() => {});
    }
  });
}
