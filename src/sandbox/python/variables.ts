// The page's half of keeping variables. It carries packs between an interpreter and the store, and
// never reads one: loading a pickle runs code.
import type { Packs } from "../../storage/heaps";
import type { CaptureTask } from "../heap-tasks";
import type { ImageStore } from "../sandbox";
import type { Done } from "./messages";

export interface Saved {
  id: string;
  packs: Packs;
  /** The store has it, or there is no store. */
  isStored: boolean;
}

export class SavedVariables {
  /** Also kept here, so that a stop loses nothing where there is no store, or no room in it. */
  latest?: Saved;

  constructor(private readonly store: ImageStore | undefined) {}

  async find(id: string | undefined): Promise<Saved | undefined> {
    if (id === undefined) return undefined;
    if (id === this.latest?.id) return this.latest;
    const packs = await this.store?.read(id).catch(() => undefined);
    return packs?.has(id) ? { id, packs, isStored: true } : undefined;
  }

  /**
   * Saves the variables of an interpreter that had `before`. `capture` gives nothing if the
   * interpreter was lost, and then so does this.
   */
  async save(
    before: Saved | undefined,
    capture: (task: CaptureTask) => Promise<Done | undefined>,
    whole = !before?.isStored,
  ): Promise<Saved | undefined> {
    const id = crypto.randomUUID();
    const done = await capture({ capture: id, whole });
    if (done?.exitCode !== 0) return undefined;
    if (!done.image) return before;
    const pack = new Blob([done.image.pack]);
    // It may name only packs that it was given, or it could have another conversation's read to it.
    const kept = [...(before?.packs ?? [])].filter(([each]) => done.image?.needs.includes(each));
    const image = { id, pack, needs: kept.map(([each]) => each) };
    const answer = this.store ? await this.store.write(image).catch(() => undefined) : true;
    // A store that fails would fail again. One that declines may take the whole.
    if (answer === false && !whole) return this.save(before, capture, true);
    return { id, packs: new Map([...kept, [id, pack]]), isStored: answer === true };
  }
}
