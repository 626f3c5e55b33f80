// Chooses one release of each package. It goes depth first, and after a conflict jumps back to the
// last choice that had a part in it.
import { Failure } from "../../base/failure";
import { pacer } from "../../base/pace";
import { candidates, describe, fits, type Need, type Preferences } from "./candidates";
import { PYTHON_VERSION, suitsPython } from "./markers";
import { type Metadata, needsOf } from "./metadata";
import { label } from "./names";
import type { Release, Releases } from "./releases";
import type { Requirement } from "./requirement";
import type { Stored } from "./stored";

const MAX_TRIES = 2000;
/** Each may cost a download. */
const MAX_VERSIONS = 50;

export interface Problem extends Preferences {
  requirements: Requirement[];
  /** Each bounds a package only if something else needs that. */
  constraints?: Requirement[];
  noDeps?: boolean;
}

interface Choice {
  release: Release;
  metadata: Metadata;
  /** By extra. */
  needs: Map<string, Requirement[]>;
  warnings: string[];
}

type Chosen = ReadonlyMap<string, Choice>;

type Outcome =
  | { type: "solved"; chosen: Chosen }
  | { type: "conflict"; culprits: Set<string> }
  | { type: "restart" };

/** All that it gives is in the cache. */
export async function resolve(problem: Problem, releases: Releases): Promise<Stored[]> {
  const chosen = [...(await new Search(problem, releases).run()).values()];
  for (const text of chosen.flatMap(({ warnings }) => warnings)) problem.warn(text);
  return Promise.all(chosen.map(({ release }) => releases.wheel(release)));
}

const conflictOf = (needs: Need[], ...others: string[]): Outcome & { type: "conflict" } => ({
  type: "conflict",
  culprits: new Set([...others, ...needs.flatMap(({ by }) => by.map(({ name }) => name))]),
});

class Search {
  /** Chosen too early once, so now after all that could bound them. */
  readonly #deferred: string[] = [];
  readonly #versions = new Map<string, Set<string>>();
  readonly #pace: () => Promise<void>;
  #tries = 0;
  /** The first is about the newest versions, so it is the one to tell. */
  #reason?: string;

  constructor(
    private readonly problem: Problem,
    private readonly releases: Releases,
  ) {
    this.#pace = pacer(releases.task.signal);
  }

  async run(): Promise<Chosen> {
    for (;;) {
      const outcome = await this.#extend(new Map());
      if (outcome.type === "solved") return outcome.chosen;
      if (outcome.type === "conflict")
        throw new Failure("conflict", `No versions go together: ${this.#reason}.`);
    }
  }

  async #extend(chosen: Chosen): Promise<Outcome> {
    const all = this.#needs(chosen);
    for (const [name, { release }] of chosen) {
      const broken = all.get(name)?.find((need) => !fits(release, [need]));
      if (!broken) continue;
      if (this.#deferred.includes(name)) {
        this.#reason ??= all.get(name)?.map(describe).join(", and ");
        return conflictOf([broken], name);
      }
      this.#deferred.push(name);
      return { type: "restart" };
    }
    const open = [...all].filter(([name]) => !chosen.has(name));
    open.sort(([a], [b]) => this.#deferred.indexOf(a) - this.#deferred.indexOf(b));
    const [name, needs] = open[0] ?? [];
    if (!name || !needs) return { type: "solved", chosen };
    for (const [other, itsNeeds] of open.slice(1)) this.#lookAhead(other, itsNeeds);

    const conflict = conflictOf(needs);
    const warnings: string[] = [];
    const preferences = { ...this.problem, warn: (text: string) => void warnings.push(text) };
    for await (const release of candidates(name, needs, this.releases, preferences)) {
      await this.#count(release);
      const metadata = await this.releases.metadata(release);
      if (!suitsPython(metadata.requiresPython)) {
        this.#reason ??= `${label(release)} needs Python ${metadata.requiresPython}, and this is ${PYTHON_VERSION}`;
        continue;
      }
      const choice = { release, metadata, needs: new Map(), warnings };
      const outcome = await this.#extend(new Map(chosen).set(name, choice));
      if (outcome.type !== "conflict" || !outcome.culprits.delete(name)) return outcome;
      for (const culprit of outcome.culprits) conflict.culprits.add(culprit);
    }
    this.#reason ??= needs.map(describe).join(", and ");
    return conflict;
  }

  /** Starts the downloads that its turn will wait for. An error comes again then. */
  #lookAhead(name: string, needs: Need[]): void {
    if (this.#versions.has(name)) return;
    this.#versions.set(name, new Set());
    candidates(name, needs, this.releases, { ...this.problem, warn() {} })
      .next()
      .then(({ done, value }) => (done ? undefined : this.releases.metadata(value)))
      .catch(() => {});
  }

  async #count({ name, version }: Release): Promise<void> {
    await this.#pace();
    const versions = (this.#versions.get(name) ?? new Set<string>()).add(version);
    this.#versions.set(name, versions);
    if (++this.#tries <= MAX_TRIES && versions.size <= MAX_VERSIONS) return;
    const first = this.#reason ? ` At first, ${this.#reason}.` : "";
    const message = `Too many versions were tried, the last of ${name}.${first} Ask for fewer packages, or for exact versions.`;
    throw new Failure("conflict", message);
  }

  /** What is asked for and what the chosen need, by package. */
  #needs(chosen: Chosen): Map<string, Need[]> {
    const { requirements, constraints = [], noDeps } = this.problem;
    const needs: Need[] = requirements.map((each) => ({ ...each, by: [] }));
    const followed = new Set<string>();
    for (const { name, extras, by } of needs) {
      const choice = noDeps ? undefined : chosen.get(name);
      if (!choice) continue;
      for (const extra of ["", ...extras]) {
        if (followed.has(`${name}[${extra}]`)) continue;
        followed.add(`${name}[${extra}]`);
        const own = choice.needs.get(extra) ?? needsOf(choice.release, choice.metadata, extra);
        choice.needs.set(extra, own);
        const causes = [choice.release, ...(extra ? by : [])];
        needs.push(...own.map((each) => ({ ...each, by: causes })));
      }
    }
    const byName = Map.groupBy(needs, ({ name }) => name);
    for (const each of constraints) byName.get(each.name)?.push({ ...each, by: [] });
    return byName;
  }
}
