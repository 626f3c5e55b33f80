import { createRoot, type Root } from "react-dom/client";
import { isBrowserSupported, UNSUPPORTED_BROWSER } from "../base/browser-support";
import { Failure } from "../base/failure";
import type { Outcome } from "../log/events";
import type { Conversation, EmitOptions, OpenPlayground, SendOptions } from "../playground";
import { ignoreRepeats } from "../ui/once";
import type { Announce } from "./announce";
import type { FumehoodAgentElement, WidgetProperties } from "./api";
import { ATTRIBUTES, PROPERTIES, type Property, readSettings, type Settings } from "./settings";
import { adoptStyles, keepTypingInside, rememberScrolling } from "./shadow-root";
import { Store } from "./store";
import { View } from "./view";
import css from "./widget.css?inline";

/** A page may fetch a token before it sets `options`, and that is no mistake. */
const SETTLE_MS = 1000;

/** On a server there is no DOM, and importing this must still work. */
const Base = globalThis.HTMLElement ?? Object;

export class AgentElement extends Base implements FumehoodAgentElement {
  static readonly observedAttributes = ATTRIBUTES;

  static {
    for (const name of Object.keys(PROPERTIES) as Property[]) {
      Object.defineProperty(AgentElement.prototype, name, {
        get(this: AgentElement) {
          return this.#given[name];
        },
        set(this: AgentElement, value) {
          this.#given[name] = value;
          this.#changed();
        },
      });
    }
  }

  readonly #given: WidgetProperties = {};
  readonly #shadow = this.attachShadow({ mode: "open" });
  readonly #announce: Announce = (type, detail) => {
    if (detail && "message" in detail) console.error(`Fumehood: ${detail.message}`);
    this.dispatchEvent(
      new CustomEvent(type, { detail: structuredClone(detail), bubbles: true, composed: true }),
    );
  };
  readonly #store = new Store(() => this.#settings, this.#announce);
  readonly #scrollBack = rememberScrolling(this.#shadow);
  #read: Settings | undefined;
  #root: Root | undefined;
  #mistakes: string[] = [];
  /** The mistakes that the timer was started for. */
  #awaited = "";
  #mistakeTimer: ReturnType<typeof setTimeout> | undefined;
  /** Undefined until it is first in a page. */
  #listening: AbortController | undefined;

  constructor() {
    super();
    this.#store.onChange.add(() => this.#render());
    keepTypingInside(this.#shadow);
    // What was set before this script ran hides the accessors.
    for (const name of Object.keys(PROPERTIES).filter((name) => Object.hasOwn(this, name))) {
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  get conversation(): Conversation | undefined {
    return this.#store.conversation;
  }

  async send(text: string, options?: SendOptions): Promise<Outcome> {
    this.#checkPresent();
    const conversation = await this.#store.ready().catch((error: unknown) => {
      this.#store.report(error);
      throw error;
    });
    return conversation.send(text, options);
  }

  async emit(name: string, data?: unknown, options?: EmitOptions): Promise<boolean> {
    return (await this.#playground()).emit(name, data, options);
  }

  readonly inbox: FumehoodAgentElement["inbox"] = {
    list: async () => (this.#store.isErased ? [] : (await this.#playground()).inbox.list()),
    answer: async (id, approval) => (await this.#playground()).inbox.answer(id, approval),
  };

  reset(): Promise<void> {
    return this.#store.reset();
  }

  erase(): Promise<void> {
    return this.#store.erase();
  }

  connectedCallback(): void {
    if (!isBrowserSupported()) {
      const message = document.createElement("p");
      message.textContent = UNSUPPORTED_BROWSER;
      this.#shadow.replaceChildren(message);
      this.#announce("fumehood-error", { code: "unsupported", message: UNSUPPORTED_BROWSER });
      return;
    }
    adoptStyles(this.#shadow, css);
    this.#changed();
    this.#scrollBack();
    if (this.#root) return;
    this.#root = createRoot(this.#shadow);
    this.#listening = new AbortController();
    ignoreRepeats(this.#shadow, this.#listening.signal);
    document.addEventListener("securitypolicyviolation", this.#onViolation, this.#listening);
  }

  disconnectedCallback(): void {
    // A move is a removal and an insertion, so look again once that could have happened.
    setTimeout(() => {
      if (this.isConnected || !this.#root) return;
      this.#root.unmount();
      this.#root = undefined;
      this.#read = undefined;
      this.#listening?.abort();
      clearTimeout(this.#mistakeTimer);
      this.#awaited = "";
      this.#store.close().catch(this.#store.report);
    });
  }

  /** With this, `moveBefore` keeps even the focus and a running preview. */
  connectedMoveCallback(): void {}

  attributeChangedCallback(): void {
    this.#changed();
  }

  /** Nobody could see a turn, and nothing would end its workers. */
  #checkPresent(): void {
    if (this.#listening && !this.isConnected)
      throw new Failure("closed", "The widget was removed. Put it back in the page first.");
  }

  #playground(): Promise<OpenPlayground> {
    this.#checkPresent();
    return this.#store.configured();
  }

  get #settings(): Settings {
    this.#read ??= readSettings(this, this.#given);
    return this.#read;
  }

  /** Several settings that are changed together count as one change. */
  #changed(): void {
    this.#read = undefined;
    queueMicrotask(() => {
      if (!this.isConnected || !this.#root) return;
      this.#noteMistakes();
      this.#render();
      void this.#store.update();
    });
  }

  #noteMistakes(): void {
    const found = (): string[] => [...this.#settings.faults, ...this.#settings.warnings];
    this.#mistakes = this.#mistakes.filter((mistake) => found().includes(mistake));
    // A framework sets the properties on every render, which must not put the message off.
    if (this.#awaited === found().join()) return;
    this.#awaited = found().join();
    clearTimeout(this.#mistakeTimer);
    this.#mistakeTimer = setTimeout(() => {
      for (const mistake of found().filter((each) => !this.#mistakes.includes(each)))
        this.#announce("fumehood-error", { code: "bad_input", message: mistake });
      this.#mistakes = found();
      this.#render();
    }, SETTLE_MS);
  }

  /** To `fetch`, a request that the policy blocked looks like a network failure. */
  readonly #onViolation = (event: SecurityPolicyViolationEvent): void => {
    const model = URL.parse(this.#settings.options.model.baseURL, location.href);
    const { effectiveDirective, blockedURI, disposition } = event;
    if (effectiveDirective !== "connect-src" || disposition !== "enforce" || !model) return;
    if (!blockedURI.startsWith(model.href.replace(/\/?(\?.*)?$/, ""))) return;
    this.#store.report(
      `The page's Content-Security-Policy blocks the model. Add ${model.origin} to connect-src.`,
    );
  };

  #render(): void {
    this.#root?.render(
      <View
        key={this.#store.era}
        element={this}
        store={this.#store}
        settings={this.#settings}
        mistakes={this.#mistakes}
      />,
    );
  }
}
