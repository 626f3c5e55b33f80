// Messages to the other playgrounds on one database.
import { Listeners } from "../base/listeners";
import type { TabMessage } from "./storage";

type Greeting = { type: "hello" | "welcome" };

/** A message costs about a tenth of a commit, so a tab that is alone says nothing of each step. */
export class TabChannel {
  readonly onMessage = new Listeners<TabMessage>();
  #channel: BroadcastChannel | undefined;
  /** The conversations whose saves nobody was told of. Undefined once another tab is known. */
  #untold: Set<string> | undefined = new Set();

  constructor(name: string) {
    this.#channel = new BroadcastChannel(name);
    this.#channel.onmessage = ({ data }: MessageEvent<TabMessage | Greeting>) => {
      if (data.type === "hello") this.#post({ type: "welcome" });
      // It may have read a log just before one of those.
      for (const id of this.#untold ?? []) this.#post({ type: "saved", id });
      this.#untold = undefined;
      if (!isGreeting(data)) this.onMessage.emit(data);
    };
    this.#post({ type: "hello" });
  }

  tell(message: TabMessage): void {
    if (this.#untold && message.type === "saved") this.#untold.add(message.id);
    else if (!this.#untold || message.type !== "delta") this.#post(message);
  }

  close(): void {
    for (const id of this.#untold ?? []) this.#post({ type: "saved", id });
    this.#channel?.close();
    this.#channel = undefined;
  }

  #post(message: TabMessage | Greeting): void {
    this.#channel?.postMessage(message);
  }
}

const isGreeting = (message: TabMessage | Greeting): message is Greeting =>
  message.type === "hello" || message.type === "welcome";
