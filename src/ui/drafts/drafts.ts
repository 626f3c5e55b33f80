// What is typed and not yet sent or saved. Each tab stores its own, and holds a lock while it has any.
// A box with no draft takes over one whose tab is gone, which is how text comes back after a reload.
import { Listeners } from "../../base/listeners";
import { DRAFTS_LOCK, type DraftPlace, draftKey, placeOfDraft } from "../../storage/draft-keys";
import type { Storage } from "../../storage/storage";

export type DraftStorage = Pick<
  Storage,
  "listDrafts" | "getDraft" | "setDraft" | "lock" | "isLocked"
>;

type Box = Omit<DraftPlace, "tab">;

/** If the disk is full, the text is still in its box, and sending or saving it says so. */
const ignore = (): undefined => {};

const lockOf = (tab: string): string => DRAFTS_LOCK + tab;

export class Drafts {
  readonly #tab = crypto.randomUUID();
  readonly #all = new Map<string, Draft>();
  #lock: Promise<(() => void) | undefined> | undefined;
  #listing: Promise<DraftPlace[]> | undefined;

  /** The widget opens its storage only `toWrite`. Without one, drafts last as long as the page. */
  constructor(private readonly storage: (toWrite: boolean) => Promise<DraftStorage | undefined>) {}

  /** Always the same object for a box. `storedUnder` stands in for a conversation that is yet to exist. */
  of(box: Box, storedUnder = box.conversation): Draft {
    const key = draftKey({ ...box, tab: "" });
    const draft = this.#all.get(key) ?? new Draft(this, { ...box, conversation: storedUnder });
    this.#all.set(key, draft);
    return draft;
  }

  /** For when there is more in the storage than there was. */
  reload(): void {
    for (const draft of this.#all.values()) if (draft.isShown) draft.load();
  }

  /** Those of forms whose subject is deleted, whichever tab stored them. */
  async discard(isGone: (name: string) => boolean): Promise<void> {
    for (const [key, draft] of this.#all) if (isGone(placeOfDraft(key).name)) draft.set(undefined);
    const storage = await this.storage(false);
    for (const key of (await storage?.listDrafts()) ?? [])
      if (isGone(placeOfDraft(key).name)) await storage?.setDraft(key, "");
  }

  /** Leaves what is stored to other tabs. */
  release(): void {
    void this.#lock?.then((release) => release?.());
    this.#lock = undefined;
  }

  async store(box: Box, text: string): Promise<void> {
    const storage = await this.storage(true);
    if (!storage) return;
    this.#lock ??= storage.lock(lockOf(this.#tab)).catch(ignore);
    await storage.setDraft(draftKey({ ...box, tab: this.#tab }), text);
  }

  /** One that no open tab has, with the function that removes it. */
  async abandoned(box: Box): Promise<{ text: string; remove(): Promise<void> } | undefined> {
    const storage = await this.storage(false);
    if (!storage) return;
    // The rows of a list all ask at once.
    this.#listing ??= storage
      .listDrafts()
      .then((keys) => keys.map(placeOfDraft))
      .finally(() => {
        this.#listing = undefined;
      });
    for (const place of await this.#listing) {
      const { conversation, name, tab } = place;
      if (conversation !== box.conversation || name !== box.name || tab === this.#tab) continue;
      if (await storage.isLocked(lockOf(tab))) continue;
      const text = await storage.getDraft(draftKey(place));
      if (text !== "") return { text, remove: () => storage.setDraft(draftKey(place), "") };
    }
  }
}

export interface DraftState {
  /** Undefined while the box is as it began. */
  text?: string;
  /** It is as it was read from storage, where a backup may have put it. */
  isUnchecked?: boolean;
  /** Counts the times that text came from storage. */
  loads: number;
}

export class Draft {
  /** Replaced on each change. */
  state: DraftState = { loads: 0 };
  readonly #onChange = new Listeners();
  #views = 0;
  #stored = "";
  #loading: Promise<void> | undefined;

  constructor(
    private readonly drafts: Drafts,
    private box: Box,
  ) {}

  get isShown(): boolean {
    return this.#views > 0;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    const unsubscribe = this.#onChange.add(listener);
    this.#views++;
    this.load();
    return () => {
      this.#views--;
      unsubscribe();
    };
  };

  /** `stored` is what outlasts the tab, if that is not all of `text`. */
  set(text: string | undefined, stored = text ?? ""): void {
    this.show(text);
    if (stored !== this.#stored) this.#store(stored).catch(ignore);
  }

  /** Leaves the stored copy as it is. */
  show(text: string | undefined): void {
    this.state = { text, loads: this.state.loads };
    this.#onChange.emit();
  }

  moveTo(conversation: string): void {
    const from = this.box;
    if (conversation === from.conversation) return;
    this.box = { ...from, conversation };
    if (this.#stored === "") return;
    Promise.all([this.#store(this.#stored), this.drafts.store(from, "")]).catch(ignore);
  }

  load(): void {
    if (this.state.text !== undefined) return;
    this.#loading = (this.#loading ?? Promise.resolve()).then(() => this.#takeOver()).catch(ignore);
  }

  async #takeOver(): Promise<void> {
    const { loads } = this.state;
    if (this.state.text !== undefined) return;
    const found = await this.drafts.abandoned(this.box);
    const typed = this.state.text;
    // What was typed meanwhile goes on from a message. A form's earlier draft waits for next time.
    if (!found || (typed !== undefined && this.box.name !== "")) return;
    const text = found.text + (typed ?? "");
    this.state = { text, isUnchecked: true, loads: loads + 1 };
    this.#onChange.emit();
    await this.#store(text);
    await found.remove();
  }

  #store(text: string): Promise<void> {
    this.#stored = text;
    return this.drafts.store(this.box, text);
  }
}
