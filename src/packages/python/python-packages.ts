// What a Python sandbox is given. Every run asks, so the resolver loads only once it has work.
import { loadFailure, messageOf } from "../../base/failure";
import type { FetchTask, PythonPackages, Wheel, Wheels } from "./api";
import { notCached, readLock } from "./lock";
import type { PipRequest, PipResult } from "./pip-request";
import type { Releases, Supply } from "./releases";
import { parseRequirement } from "./requirement";
import { decodeText } from "./requirements-file";
import { wheelOf } from "./stored";

const REMEMBERED_LOCKS = 16;

const notLoaded = (cause: unknown): never => {
  throw loadFailure(cause);
};

export class Python implements PythonPackages {
  /** By the lock's text. Only those that lack nothing. */
  readonly #known = new Map<string, Wheels>();

  constructor(private readonly supply: () => Supply) {}

  async installed(lock: Uint8Array): Promise<Wheels> {
    const text = decodeText(lock);
    const known = this.#known.get(text);
    if (known) return known;
    try {
      const pins = [...readLock(text).values()];
      const { cache } = this.supply();
      const found = await Promise.all(pins.map((pin) => cache.get(pin)));
      const missing = pins.filter((_, index) => !found[index]);
      const wheels = found.filter((each) => each !== undefined).map(wheelOf);
      if (missing.length > 0) return { wheels, problems: [notCached(missing)] };
      const whole = { wheels, problems: [] };
      this.#known.set(text, whole);
      for (const old of [...this.#known.keys()].slice(0, -REMEMBERED_LOCKS))
        this.#known.delete(old);
      return whole;
    } catch (error) {
      return { wheels: [], problems: [messageOf(error)] };
    }
  }

  async forImports(modules: string[], have: readonly Wheel[], task: FetchTask): Promise<Wheels> {
    const { catalog } = this.supply();
    const pins = new Map(have.map((wheel) => [wheel.name, { ...wheel, isRequested: false }]));
    const names = new Set(modules.flatMap((module) => catalog.giving(module)?.name ?? []));
    const found: Wheels = { wheels: [], problems: [] };
    if ([...names].every((name) => pins.has(name))) return found;
    await this.#withReleases(task, async (releases) => {
      const { resolve } = await import("./resolve").catch(notLoaded);
      // One at a time, so that one which cannot be had does not cost the others.
      for (const name of names) {
        if (pins.has(name)) continue;
        // The interpreter may have loaded these, so none can give way to another version.
        const constraints = [...pins.values()].map(({ name, version }) =>
          parseRequirement(`${name}==${version}`),
        );
        const requirements = [parseRequirement(name)];
        try {
          const problem = { requirements, constraints, pins, cacheFirst: true, warn() {} };
          for (const wheel of await resolve(problem, releases)) {
            if (!pins.has(wheel.name)) found.wheels.push(wheelOf(wheel));
            pins.set(wheel.name, { ...wheel, isRequested: false });
          }
        } catch (error) {
          task.signal.throwIfAborted();
          found.problems.push(`${name} could not be fetched. ${messageOf(error)}`);
        }
      }
    }).catch((error: unknown) => {
      task.signal.throwIfAborted();
      found.problems.push(messageOf(error));
    });
    return found;
  }

  pip(request: PipRequest, task: FetchTask): Promise<PipResult> {
    return this.#withReleases(task, async (releases) =>
      (await import("./pip").catch(notLoaded)).pip(request, releases),
    );
  }

  /** After the cache was cleared. */
  forget(): void {
    this.#known.clear();
  }

  /** No download and no question outlasts the work. */
  async #withReleases<Result>(
    task: FetchTask,
    work: (releases: Releases) => Promise<Result>,
  ): Promise<Result> {
    const { Releases } = await import("./releases").catch(notLoaded);
    const ended = new AbortController();
    const signal = AbortSignal.any([task.signal, ended.signal]);
    const onProgress = (text: string): void => void (signal.aborted || task.onProgress(text));
    return work(new Releases(this.supply(), { signal, onProgress })).finally(() => ended.abort());
  }
}
