import { Failure } from "../base/failure";
import { isPage } from "./addresses";
import { type Command, type Items, LIMITS, type Stores } from "./app";
import { buildPreview, buildWhole, findEntry } from "./build/build";
import { type Project, Sources } from "./build/sources";
import { watchClicks } from "./clicks";
import { documentFor } from "./document";
import { isNews } from "./entries";
import { Frame } from "./frame";
import type { Download, Entry, FromFrame } from "./messages";
import { openOuterFrame } from "./outer-frame";

/** More loads than this, with no one at the page, are redirects without end. */
const MAX_UNASKED_LOADS = 10;

const MAX_DOWNLOADS = 5;

const UNSEALED =
  "This browser cannot keep a page from sending out what the workspace's files say, so the page was not run. The user can open it in the workbench and choose to run it.";

export interface PreviewState {
  page: string;
  loading: boolean;
  entries: readonly Entry[];
  /** The last files that the page has offered, and that were not saved. */
  downloads: readonly Download[];
  /** Why there is no frame. */
  failure?: unknown;
  /** Whether `localStorage` holds anything. */
  hasData?: boolean;
}

interface Options {
  visible: boolean;
  /** The user has agreed that it runs even if the browser leaves it a way out. */
  trusted?: boolean;
  onChange?(state: PreviewState): void;
  /** Saves a file that the page offers on the user's click. */
  save?(download: Download): void;
  /** Keeps `localStorage` for longer than this preview. */
  data?: { load(): Promise<Items>; save(items: Items): void };
}

/** A running app. It follows links between pages, which share what they store. */
export class Preview {
  state: PreviewState;
  readonly #stores: Stores = { localStorage: [], sessionStorage: [] };
  /** The pages and files that it has asked for while running. */
  readonly #seen = new Set<string>();
  readonly #dataLoaded?: Promise<void>;
  #sources: Sources;
  #suffix = "";
  #frame?: Frame;
  #loading = new AbortController();
  #loaded = Promise.resolve();
  #unaskedLoads = 0;
  #trusted: boolean;

  constructor(
    private readonly container: Element,
    private project: Project,
    private readonly entry: string,
    private readonly options: Options,
  ) {
    this.state = { page: entry, loading: true, entries: [], downloads: [] };
    this.#sources = new Sources(project);
    this.#trusted = options.trusted === true;
    this.#dataLoaded = options.data?.load().then((items) => this.#takeData(items));
    this.restart();
  }

  /** Goes back to the first page. */
  restart(): void {
    this.#unaskedLoads = 0;
    this.#open(this.entry, "");
  }

  clearData(): void {
    this.restart();
    this.#takeData([]);
    this.options.data?.save([]);
  }

  /** The user's answer to the failure `preview_unsealed`. */
  runAnyway(): void {
    this.#trusted = true;
    this.restart();
  }

  /** Takes a download off the list. */
  dismiss(download: Download): void {
    this.#set({ downloads: this.state.downloads.filter((other) => other !== download) });
  }

  /** Loads the page again if it uses a file that has changed. */
  async update(project: Project): Promise<void> {
    this.project = project;
    this.#unaskedLoads = 0;
    await this.#loaded;
    const sources = this.#sources;
    if (!(await sources.differIn(project)) || sources !== this.#sources) return;
    if (!this.#loading.signal.aborted) this.#open(this.state.page, this.#suffix);
  }

  /** Gives undefined if the page was left before it answered. Throws if there is no page. */
  async ask(command: Command): Promise<unknown> {
    while (this.state.loading) await this.#loaded;
    if (!this.#frame) throw this.state.failure;
    return this.#frame.ask(command);
  }

  async toHtml(): Promise<string> {
    const sources = new Sources(this.project);
    const page = await findEntry(sources, this.entry);
    return documentFor({ app: await buildWhole(sources, page, this.#seen), page, suffix: "" });
  }

  close(): void {
    this.#loading.abort();
    this.#frame?.remove();
    this.#frame = undefined;
    this.state = { ...this.state, loading: false };
  }

  #open(page: string, suffix: string): void {
    this.close();
    this.#loading = new AbortController();
    this.#sources = new Sources(this.project);
    this.#suffix = suffix;
    // No one watches a hidden page, so its report covers every page that it passed through.
    const entries = this.options.visible ? [] : this.state.entries;
    this.#set({ page, loading: true, entries, failure: undefined });
    const { signal } = this.#loading;
    this.#loaded = this.#load(page, signal).catch((failure: unknown) => {
      if (!signal.aborted) this.#fail(failure);
    });
  }

  async #load(path: string, signal: AbortSignal): Promise<void> {
    const sources = this.#sources;
    const { visible } = this.options;
    await this.#dataLoaded;
    const page = await findEntry(sources, path);
    const report = (entry: Entry): void => void (signal.aborted || this.#report(entry));
    const app = await buildPreview(sources, page, report, signal);
    const frame = { stores: this.#stores, visible, trusted: this.#trusted };
    const html = await documentFor({ app, page, suffix: this.#suffix, frame });
    signal.throwIfAborted();
    const { element, leaks } = await openOuterFrame(this.container, `Preview of ${page}`);
    if (signal.aborted || (leaks && !this.#trusted)) {
      element.remove();
      throw new Failure("preview_unsealed", UNSEALED);
    }
    const wasClicked = watchClicks(element, signal);
    this.#frame = new Frame(element, html, visible, {
      onMessage: (message) => {
        if (message.type === "download") return this.#offer(message, wasClicked());
        this.#receive(message, signal).catch((failure: unknown) => this.#fail(failure));
      },
      onReload: () => this.#follow(page, this.#suffix),
      onFailure: (failure) => this.#fail(failure),
    });
    this.#set({ page, loading: false });
  }

  async #receive(message: FromFrame, signal: AbortSignal): Promise<void> {
    const frame = this.#frame;
    if (message.type === "entry") this.#report(message.entry);
    else if (message.type === "unsealed") throw new Failure("preview_unsealed", UNSEALED);
    else if (message.type === "moved") this.#suffix = message.suffix;
    else if (message.type === "store") {
      const size = message.items.reduce((sum, [key, value]) => sum + key.length + value.length, 0);
      if (size > LIMITS.stored) return;
      if (message.name === "sessionStorage") this.#stores.sessionStorage = message.items;
      else {
        this.#takeData(message.items);
        this.options.data?.save(message.items);
      }
    } else if (message.type === "file" || message.type === "go") {
      const file = await this.#sources.find(message.paths);
      if (file) this.#seen.add(file.path);
      if (message.type === "file") {
        const url = file && (await this.#sources.url(file.path));
        return frame?.send({ type: "file", id: message.id, url });
      }
      if (signal.aborted) return;
      if (!file) this.#report({ kind: "missing", text: message.paths[0] ?? "" });
      else if (isPage(file.path) || file.path === this.state.page) {
        this.#follow(file.path, message.suffix);
      } else this.#report({ kind: "warning", text: `${file.path} is not a page to open.` });
    }
  }

  #offer(download: Download, wasClicked: boolean): void {
    const { save, visible } = this.options;
    const others = this.state.downloads.filter(({ name }) => name !== download.name);
    const room = visible ? MAX_DOWNLOADS : LIMITS.entries;
    if (wasClicked && save) save(download);
    else this.#set({ downloads: [...others, download].slice(-room) });
  }

  #takeData(items: Items): void {
    this.#stores.localStorage = items;
    const hasData = items.length > 0;
    if (hasData !== this.state.hasData) this.#set({ hasData });
  }

  #follow(page: string, suffix: string): void {
    // A click in a frame counts for the pages around it too.
    this.#unaskedLoads = navigator.userActivation.isActive ? 0 : this.#unaskedLoads + 1;
    if (this.options.visible && this.#unaskedLoads > MAX_UNASKED_LOADS) {
      this.#fail(new Error(`${page} keeps reloading or redirecting, so it was closed.`));
    } else this.#open(page, suffix);
  }

  #report(entry: Entry): void {
    const { entries } = this.state;
    if (isNews(entries, entry)) this.#set({ entries: [...entries, entry] });
  }

  #fail(failure: unknown): void {
    this.#frame?.remove();
    this.#frame = undefined;
    this.#set({ loading: false, failure });
  }

  #set(change: Partial<PreviewState>): void {
    this.state = { ...this.state, ...change };
    this.options.onChange?.(this.state);
  }
}
