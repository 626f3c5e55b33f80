import { Failure } from "../base/failure";
import type { AgentVersion, Budget, Identity } from "../log/events";
import type { Ask, Settings } from "../loop/settings";
import { readAnswer } from "../loop/tools/answer";
import { type Given, OTHERS } from "../loop/tools/rules";
import { IN_TAB } from "../models/browser/source";
import type { ModelOptions } from "../models/model";
import type { PackageSources } from "../packages/api";
import { quickjsProvider } from "../sandbox/quickjs/provider";
import type { SandboxProvider } from "../sandbox/sandbox";
import type { ToolSource } from "../tools/api";
import { fromHostTool, isSource } from "../tools/host-tool";
import { BUILT_IN_NAMES } from "../tools/names";
import type { Tool } from "../tools/tool";
import type { AgentOptions } from "./api";
import { checkedModel } from "./checks";

/** Ends a loop that would otherwise spend the user's money for ever. */
const DEFAULT_STEPS = 250;

const USER: Identity = Object.freeze({ actsAs: "user" });

/** One provider for every setup, so that a change of options does not restart a sandbox. */
const DEFAULT_SANDBOXES = [quickjsProvider()];

/** Options that have been checked, with their defaults. */
export class Setup implements Settings {
  readonly model: ModelOptions;
  readonly ask: Ask | undefined;
  readonly #models: Map<string, ModelOptions | undefined>;
  readonly #options: AgentOptions;
  readonly reviewModel: ModelOptions | undefined;
  readonly hostTools: Tool[];
  readonly sources: ToolSource[];
  readonly allowedTools: string[] | undefined;
  readonly permissions: Given;
  readonly sandboxes: SandboxProvider[];
  readonly python: SandboxProvider | undefined;
  readonly packages: PackageSources | undefined;

  /**
   * `ask` replaces `onApproval` for an interface that offers more than yes and no.
   * If `naming` names a tool that does not exist, a warning goes to the console.
   */
  constructor(
    options: AgentOptions,
    ask?: Ask,
    naming: Pick<AgentOptions, "allowedTools" | "permissions"> = options,
  ) {
    const { onApproval } = options;
    this.model = checkedModel(options.model);
    this.ask = ask ?? (onApproval && (async (request) => readAnswer(await onApproval(request))));
    this.#options = options;
    const { tools = [], reviewModel } = options;
    this.reviewModel = reviewModel && checkedModel(reviewModel);
    const { models = {} } = options;
    this.#models = new Map(
      Array.isArray(models)
        ? models.map((name) => [name, undefined])
        : Object.entries(models).map(([name, model]) => [name, checkedModel(model)]),
    );
    this.hostTools = tools.flatMap((tool) => (isSource(tool) ? [] : fromHostTool(tool)));
    this.sources = tools.filter(isSource);
    this.allowedTools = options.allowedTools?.slice();
    this.permissions = { ...options.permissions };
    this.sandboxes = options.sandboxes ?? DEFAULT_SANDBOXES;
    if (this.sandboxes.some((each) => each.runProgram))
      throw new Failure("bad_option", "Give python() as the option `python`, not in `sandboxes`.");
    this.python = options.python;
    this.packages = options.packages;

    const names = [OTHERS, ...BUILT_IN_NAMES, ...this.hostTools.map(({ name }) => name)];
    const { allowedTools = [], permissions = {} } = naming;
    const named = [...allowedTools, ...Object.keys(permissions)];
    const unknown = named.filter((name) => !names.includes(name));
    // A source's names are not known yet.
    if (unknown.length > 0 && this.sources.length === 0)
      console.warn(`Fumehood has no tool named ${unknown.join(" or ")}.`);
  }

  get identity(): Identity {
    return USER;
  }

  get modelNames(): string[] {
    return [...this.#models.keys()];
  }

  /** If `models` has no options for that name, it is taken to be a model on `beside`'s server. */
  modelNamed(name: string, beside: ModelOptions): ModelOptions {
    const given = this.#models.get(name);
    // The tab's one model would answer, whatever the name.
    if (!given && beside.baseURL === IN_TAB && name !== beside.name)
      throw new Failure("not_found", `This tab runs ${beside.name}, and has no model ${name}.`);
    return given ?? { ...beside, name };
  }

  get limits(): Budget {
    const { steps = DEFAULT_STEPS, tokens, timeMs } = this.#options.limits ?? {};
    return { steps, tokens, timeMs };
  }

  get agent(): AgentVersion {
    return this.#options.agent ?? {};
  }

  async instructions(): Promise<string> {
    const { instructions } = this.#options;
    return String((typeof instructions === "function" ? await instructions() : instructions) ?? "");
  }

  sandbox(name?: string): SandboxProvider {
    const provider = this.sandboxes.find((each) => name === undefined || each.name === name);
    if (provider) return provider;
    const names = this.sandboxes.map((each) => each.name).join(", ");
    throw new Failure(
      "unknown_sandbox",
      `There is no sandbox named "${name}". Choose one of: ${names}.`,
    );
  }
}
