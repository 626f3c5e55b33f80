import { codeOf, Failure, failedToLoad, messageOf } from "../../base/failure";
import { Listeners } from "../../base/listeners";
import type { Task } from "../../base/pace";
import { Queue } from "../../base/queue";
import {
  checkContent,
  checkedModel,
  checkedName,
  checkFiles,
  checkId,
  checkSearch,
} from "../../conversation/checks";
import type { ModelOptions } from "../../models/model";
import type { FactRecord, PassRecord } from "../../storage/memory-records";
import type { Storage } from "../../storage/storage";
import { toBytes } from "../../workspace/files";
import type { Listing } from "../../workspace/transfer/incoming";
import type { Consolidation, Fact, MeaningOptions, MemoryApi } from "./api";
import type { Aside } from "./consolidation/consolidate";
import type { Memory } from "./memory";

/** What the conversation that consolidates may do. */
export const CONSOLIDATION = {
  allowedTools: ["remember", "forget", "recall", "propose"],
  limits: { steps: 60 },
};

/** The public face of memory. It checks what comes in, and gives out plain copies. */
export class PlaygroundMemory implements MemoryApi {
  readonly onConsolidating = new Listeners();
  /** Aborting it stops the consolidation that is running in this tab. */
  consolidating: AbortController | undefined;
  readonly #consolidations = new Queue();
  #searchesByMeaning = false;

  constructor(
    readonly stores: Memory,
    private readonly storage: Storage,
    private readonly openAside: (
      model?: ModelOptions,
    ) => Promise<Aside & { close(): Promise<void> }>,
  ) {}

  async add(text: string, { always }: { always?: boolean } = {}): Promise<Fact> {
    return asFact(await this.stores.facts.save(text, { always }));
  }

  async update(id: string, text: string): Promise<Fact> {
    checkId(id);
    return asFact(await this.stores.facts.save(text, { replaces: id }));
  }

  async search(query: string, { limit }: { limit?: number } = {}): Promise<Fact[]> {
    checkSearch(query, limit);
    return (await this.stores.facts.found.search(query, { limit })).map(asFact);
  }

  async list(): Promise<Fact[]> {
    return (await this.stores.facts.list()).map(asFact);
  }

  async remove(id: string): Promise<void> {
    checkId(id);
    await this.stores.remove(id);
  }

  readonly documents: MemoryApi["documents"] = {
    add: async (given, content) => {
      checkContent(checkedName(given), content);
      const { documents } = this.stores;
      const replaced = (await documents.named(checkedName(given))) !== undefined;
      const { id, name } = await documents.add(checkedName(given), content);
      return { id, name, replaced };
    },
    list: async () => (await this.stores.documents.list()).map(({ id, name }) => ({ id, name })),
    search: async (query, { limit } = {}) => {
      checkSearch(query, limit);
      const found = await this.stores.documents.found.search(query, { limit });
      return found.map(({ document: { id, name }, piece: { text, lines } }) => ({
        id,
        name,
        text,
        lines: [...lines],
      }));
    },
  };

  readonly skills: MemoryApi["skills"] = {
    import: async (files) => {
      checkFiles(files);
      const { added, replaced, skipped } = await this.stores.skills.import(await listingOf(files));
      return { added: namesOf(added), replaced: namesOf(replaced), skipped };
    },
    list: async () =>
      (await this.stores.skills.list()).map(({ id, name, description }) => ({
        id,
        name,
        description,
      })),
  };

  readonly instructions: MemoryApi["instructions"] = {
    get: () => this.stores.instructions.get(),
    set: (text) => this.stores.instructions.set(text),
  };

  readonly proposals: MemoryApi["proposals"] = {
    list: async () => {
      const { proposals } = this.stores;
      const all = (await proposals.list()).map(async (proposal) => {
        const { id, skill, fact, reason, text: after } = proposal;
        return {
          id,
          ...(skill && { skill }),
          ...(fact && { fact: { ...fact } }),
          reason,
          before: await proposals.currentText(proposal),
          after,
        };
      });
      return Promise.all(all);
    },
    accept: (id) => this.stores.proposals.accept(id),
  };

  async consolidate({
    model,
    ...task
  }: Task & { model?: ModelOptions } = {}): Promise<Consolidation | undefined> {
    const checked = model && checkedModel(model);
    const pass = await this.#consolidations.run(() => this.#consolidate(checked, task));
    if (!pass) return undefined;
    const changes = pass.changes.map(({ before, after }) => ({
      before: before?.text,
      after: after?.text,
      ...((after ?? before)?.kind === "proposal" && { isProposal: true as const }),
    }));
    return { id: pass.id, changes, usage: { ...pass.usage } };
  }

  async undo(id: string): Promise<void> {
    checkId(id);
    await this.stores.passes.undo(id);
  }

  /** Search goes on by keyword meanwhile, and if this fails. */
  searchByMeaning(wanted?: boolean | MeaningOptions): void {
    if (!wanted || this.#searchesByMeaning) return;
    this.#searchesByMeaning = true;
    const { baseURL, onProgress } = wanted === true ? ({} as MeaningOptions) : wanted;
    const { meaning } = this.stores;
    meaning.onChange.add(() => {
      if (meaning.status.state === "downloading")
        onProgress?.(meaning.status.done, meaning.status.total);
    });
    this.stores.startMeaning({ baseURL }).catch((error: unknown) => {
      if (meaning.status.state === "failed")
        console.warn(`Fumehood searches by keyword only. ${messageOf(error)}`);
    });
  }

  async stopConsolidating(): Promise<void> {
    this.consolidating?.abort(new Failure("stopped", "The consolidation was stopped."));
    await this.#consolidations.idle();
  }

  async #consolidate(model: ModelOptions | undefined, task: Task): Promise<PassRecord | undefined> {
    const stopper = new AbortController();
    const signal = task.signal ? AbortSignal.any([task.signal, stopper.signal]) : stopper.signal;
    let aside: Awaited<ReturnType<typeof this.openAside>> | undefined;
    this.consolidating = stopper;
    this.onConsolidating.emit();
    try {
      aside = await this.openAside(model);
      const { consolidate } = await import("./consolidation/consolidate");
      const release = await this.storage.lock("consolidation");
      // The tab that had the lock may have read more than this one has heard of.
      this.stores.records.reread();
      return await consolidate(this.stores, this.storage, aside, { ...task, signal }).finally(
        release,
      );
    } catch (error) {
      throw codeOf(error) === "busy"
        ? new Failure("busy", "Another tab is consolidating memory.")
        : error;
    } finally {
      this.consolidating = undefined;
      this.onConsolidating.emit();
      await aside?.close();
    }
  }
}

const namesOf = (skills: { name: string }[]): string[] => skills.map(({ name }) => name);

const asFact = ({ id, text }: FactRecord): Fact => ({ id, text });

async function listingOf(files: Parameters<MemoryApi["skills"]["import"]>[0]): Promise<Listing> {
  if (files instanceof Uint8Array)
    return (await import("../../workspace/transfer/read-zip")).listZip(files);
  const { vet } = await import("../../workspace/transfer/incoming").catch(failedToLoad);
  return vet(
    Object.entries(files).map(([path, data]) => ({
      path,
      size: data.length,
      read: async () => toBytes(data),
    })),
  );
}
