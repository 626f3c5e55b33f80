// A conversation's tools: which it has, and which of those the model is shown.

import { tokensOfTool } from "../../agent/context";
import type { EventBody } from "../../log/events";
import { traitsOf } from "../../log/roles";
import { type ConversationState, toolSettingsOf } from "../../log/state";
import { findTools } from "../../tools/find-tools";
import type { Tool } from "../../tools/tool";
import type { LoopHooks } from "../hooks";
import type { Settings } from "../settings";
import type { Rules } from "./rules";
import { type Listing, listSources, newsOf } from "./tool-sources";

/** Host tools are deferred once their schemas pass this share of the window, or this many tokens. */
const BUDGET = { share: 0.15, most: 3000 };
/** Even then the smallest sources stay in the prompt, up to this many tokens. */
const KEPT_TOKENS = 300;
/** The share of the window for tools that find_tools has loaded. The oldest leave first. */
const LOADED_SHARE = 0.2;

/** All that the choice of tools depends on, besides the rules and the listings. */
interface ToolChoice {
  setup: Settings;
  state: ConversationState;
  window: number;
  isSmall: boolean;
}

export interface Tools {
  /** All that can be called, or that a rule denies. */
  all: Tool[];
  /** Those whose schemas are in the prompt. */
  shown: Tool[];
}

export class Toolbox {
  /** What each source last said. */
  listings: Listing[] = [];
  #known: { key: unknown[]; tools: Tools } | undefined;

  constructor(
    private readonly rules: Rules,
    private readonly extensions: readonly Pick<LoopHooks<never>, "tools">[],
  ) {}

  /** Lists each source's tools and reloads the rules. Gives the events to append. */
  async refresh(
    setup: Settings,
    state: ConversationState,
    signal: AbortSignal,
  ): Promise<EventBody[]> {
    if (setup.sources.length + this.listings.length > 0)
      this.listings = await listSources(
        setup.sources,
        setup.hostTools.map(({ name }) => name),
        signal,
      );
    await this.rules.load();
    const revoked = await this.rules.revokeChanged(this.#hostTools(setup));
    for (const { source, tools } of this.listings) await this.rules.tieTo(source, tools);
    const news = this.listings.map((each) =>
      newsOf(each, state.sources.get(each.source.name), revoked),
    );
    return (await Promise.all(news)).flat();
  }

  /** Every step asks, so the answer is kept until something that decides it changes. */
  tools(choice: ToolChoice): Tools {
    const { setup, state, window, isSmall } = choice;
    const key = [
      setup,
      window,
      isSmall,
      this.listings,
      this.rules.stored,
      ...toolSettingsOf(state),
    ];
    if (!this.#known?.key.every((part, index) => part === key[index]))
      this.#known = { key, tools: this.#choose(choice) };
    return this.#known.tools;
  }

  /** Whether the lists and the rules allow a built-in tool, and no host tool has taken its name. */
  allows(tool: Tool, setup: Settings, state: ConversationState): boolean {
    return (
      isInLists(tool.name, setup, state) &&
      this.rules.of(tool, setup.permissions) !== "deny" &&
      !this.#hostTools(setup).some(({ name }) => name === tool.name)
    );
  }

  #hostTools(setup: Settings): Tool[] {
    return [...setup.hostTools, ...this.listings.flatMap(({ tools }) => tools)];
  }

  #choose({ setup, state, window, isSmall }: ToolChoice): Tools {
    const isListed = ({ name, actsOutside }: Tool): boolean =>
      isInLists(name, setup, state) && !(actsOutside && traitsOf(state.role).isSealed);
    const isUsable = (tool: Tool): boolean => this.rules.of(tool, setup.permissions) !== "deny";

    const host = this.#hostTools(setup).filter(isListed);
    const usable = host.filter(isUsable);
    const upFront = upFrontOf(usable, Math.min(BUDGET.most, window * BUDGET.share));
    const offer = {
      sandbox: setup.sandbox(state.sandbox),
      hostTools: [...upFront],
      isSmall,
      python: setup.python,
      canInstall: Boolean(setup.packages?.npm),
      canInstallPython: Boolean(setup.python && setup.packages?.python),
      state,
    };
    const builtIn = this.extensions
      .flatMap((each) => each.tools?.(offer) ?? [])
      .filter((tool) => isListed(tool) && !host.some(({ name }) => name === tool.name));

    // With `allowedTools`, rare tools are shown too: whoever names a tool wants it used.
    const isDeferred = ({ isRare }: Tool): boolean =>
      isRare === true && !setup.allowedTools && !state.allowedTools;
    const deferred = [
      ...builtIn.filter(isDeferred).filter(isUsable),
      ...usable.filter((tool) => !upFront.has(tool)),
    ];
    // find_tools ignores `allowedTools`. Without it, no deferred tool could be found.
    if (deferred.length > 0) builtIn.push(findTools(deferred));

    const byName = new Map(deferred.map((tool) => [tool.name, tool]));
    const newestFirst = state.loadedTools.toReversed().flatMap((name) => byName.get(name) ?? []);
    const loaded = fitting(newestFirst, tokensOfTool, window * LOADED_SHARE).reverse();
    return {
      all: [...builtIn, ...host],
      shown: [
        ...builtIn.filter((tool) => isUsable(tool) && !isDeferred(tool)),
        ...upFront,
        ...loaded,
      ],
    };
  }
}

const isInLists = (name: string, setup: Settings, state: ConversationState): boolean =>
  [setup.allowedTools, state.allowedTools].every((list) => list?.includes(name) ?? true);

function upFrontOf(tools: Tool[], budget: number): Set<Tool> {
  const tokensOf = (some: Tool[]): number =>
    some.reduce((sum, tool) => sum + tokensOfTool(tool), 0);
  if (tokensOf(tools) <= budget) return new Set(tools);
  const sources = new Set(tools.map(({ source }) => source));
  const groups = [...sources].map((each) => tools.filter(({ source }) => source === each));
  const smallestFirst = groups.sort((a, b) => tokensOf(a) - tokensOf(b));
  return new Set(fitting(smallestFirst, tokensOf, Math.min(budget, KEPT_TOKENS)).flat());
}

function fitting<Item>(items: Item[], tokensOf: (item: Item) => number, budget: number): Item[] {
  let spare = budget;
  return items.filter((item) => {
    const fits = tokensOf(item) <= spare;
    if (fits) spare -= tokensOf(item);
    return fits;
  });
}
