// Which rule holds for each tool. The user's rules hold in every conversation.
import { Listeners } from "../../base/listeners";
import type { Rule, Storage, StoredRule } from "../../storage/storage";
import { fingerprintOf } from "../../tools/fingerprint";
import { identifier } from "../../tools/mcp/names";
import type { Tool } from "../../tools/tool";

/** Stands for every tool that needs approval and has no rule of its own. */
export const OTHERS = "*";

type Source = NonNullable<Tool["source"]>;

export const keyOf = ({ name, key = name }: Pick<Tool, "name" | "key">): string => key;
export const idOf = ({ name, id = name }: Source): string => id;

/** Stands for the tools that a source has yet to add. No tool's name has a space. */
const laterToolsOf = (id: string): string => `source ${id}`;

export type Given = Readonly<Record<string, Rule>>;

export class Rules {
  readonly onChange = new Listeners();
  /** Replaced on each change. */
  stored: ReadonlyMap<string, StoredRule> = new Map();

  constructor(private readonly storage: Storage) {
    storage.onTabMessage(({ type }) => {
      // If storage fails, so does the next turn.
      if (type === "rules") this.load().catch(() => {});
    });
  }

  async load(): Promise<void> {
    const rules = await this.storage.listRules();
    if (JSON.stringify(rules) === JSON.stringify([...this.stored.values()])) return;
    this.stored = new Map(rules.map((rule) => [rule.tool, rule]));
    this.onChange.emit();
  }

  /** `given` are the application's. The user's rules outrank them, but cannot undo a denial. */
  of(tool: Pick<Tool, "name" | "needsApproval" | "key" | "source">, given: Given): Rule {
    const { name, needsApproval, source } = tool;
    const own = Object.hasOwn(given, name) ? given[name] : undefined;
    if (own === "deny") return own;
    // Whoever limited code before there was Python meant this too.
    const like =
      name === "run_python" && !needsApproval && this.of({ ...tool, name: "run_js" }, given);
    const usual = needsApproval
      ? (this.stored.get(OTHERS)?.rule ?? given[OTHERS] ?? "ask")
      : "allow";
    const ofSource = source && this.stored.get(laterToolsOf(idOf(source)));
    return (this.stored.get(keyOf(tool)) ?? ofSource)?.rule ?? own ?? (like || usual);
  }

  /** A grant is for the tool as it is now. */
  async set(tools: readonly Tool[], rule: Rule): Promise<void> {
    const record = async (tool: Tool): Promise<StoredRule> => ({
      tool: keyOf(tool),
      rule,
      ...(tool.source && { source: idOf(tool.source) }),
      ...(rule === "allow" && tool.isHost && { fingerprint: await fingerprintOf(tool) }),
    });
    await this.write(await Promise.all(tools.map(record)));
  }

  /** For all the tools of a source. Those that it adds get the rule too, unless that is a grant. */
  async setAll(source: Source, tools: readonly Tool[], rule: Rule): Promise<void> {
    const [id, later] = [idOf(source), laterToolsOf(idOf(source))];
    await this.set(tools, rule);
    if (rule === "allow") await this.write([], [later]);
    else await this.write([{ tool: later, rule, source: id }]);
  }

  /**
   * Marks the rules for a source's tools with that source, which rules from a backup may lack.
   * If all of its tools are denied, so are those that it adds later.
   */
  async tieTo(source: Source, tools: readonly Tool[]): Promise<void> {
    const [id, later] = [idOf(source), laterToolsOf(idOf(source))];
    // A storage with a scope also shows the user's denials, which must not become its own.
    const own = tools
      .flatMap((tool) => this.stored.get(keyOf(tool)) ?? [])
      .filter(({ rule }) => rule !== "deny" || !this.storage.scope);
    const isDenied =
      tools.length > 0 && own.filter(({ rule }) => rule === "deny").length === tools.length;
    const loose = own.filter((each) => each.source !== id);
    if (isDenied && this.stored.get(later)?.rule !== "deny")
      loose.push({ tool: later, rule: "deny" });
    if (loose.length > 0) await this.write(loose.map((each) => ({ ...each, source: id })));
  }

  /** Removes a source's rules, so that a later source of the same name does not inherit them. */
  async forget(id: string, which: "all" | "grants"): Promise<void> {
    await this.load();
    const prefix = identifier(`${id}_`);
    const gone = [...this.stored.values()].filter(({ tool, rule, source, fingerprint }) => {
      // A grant with no source is matched by name. A wrong match only costs the user a question.
      if (source === undefined) return fingerprint !== undefined && tool.startsWith(prefix);
      return source === id && (which === "all" || rule === "allow");
    });
    await this.write(
      [],
      gone.map(({ tool }) => tool),
    );
  }

  async write(rules: readonly StoredRule[], removed: readonly string[] = []): Promise<void> {
    await this.storage.writeRules(rules, removed);
    this.storage.tellTabs({ type: "rules" });
    await this.load();
  }

  /** Takes the grant from each of these that has changed since it was given, and names them. */
  async revokeChanged(tools: readonly Tool[]): Promise<string[]> {
    const changed = [];
    for (const tool of tools) {
      const { rule, fingerprint } = this.stored.get(keyOf(tool)) ?? {};
      // One without a fingerprint was given to a built-in tool, or before there were sources.
      const holds = async () =>
        fingerprint ? fingerprint === (await fingerprintOf(tool)) : !tool.source;
      if (rule === "allow" && !(await holds())) changed.push(tool);
    }
    if (changed.length > 0) await this.write([], changed.map(keyOf));
    return changed.map(({ name }) => name);
  }
}
