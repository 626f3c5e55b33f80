// Messages as numbered files, each a JSON array. This needs no input, raw mode or IPC channel.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { clearTimeout, setTimeout } from "node:timers";
import { letterPath } from "../protocol";

/** It looks less often the longer nothing has come. */
const LOOK_MS = { least: 2, most: 50 };

export function outbox<Message>(box: string): (message: Message) => void {
  let sent = 0;
  return (message) => writeFileSync(letterPath(box, ++sent), JSON.stringify([message]));
}

export class Inbox<Message> {
  #received = 0;
  #timer: NodeJS.Timeout | undefined;
  #lastUse = 0;

  constructor(
    private readonly box: string,
    private readonly onMessage: (message: Message) => void,
  ) {}

  /** Keeps the process alive until `stop`. */
  watch(): void {
    this.#lastUse = performance.now();
    this.#lookLater();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  look(): void {
    for (let letter = this.#take(); letter; letter = this.#take()) {
      this.#lastUse = performance.now();
      for (const message of letter) this.onMessage(message);
    }
  }

  #lookLater(): void {
    clearTimeout(this.#timer);
    const ms = Math.min(LOOK_MS.least + (performance.now() - this.#lastUse) / 20, LOOK_MS.most);
    this.#timer = setTimeout(() => {
      this.look();
      if (this.#timer) this.#lookLater();
    }, ms);
  }

  #take(): Message[] | undefined {
    const path = letterPath(this.box, this.#received + 1);
    if (!existsSync(path)) return undefined;
    try {
      const letter: Message[] = JSON.parse(readFileSync(path, "utf8"));
      rmSync(path, { force: true });
      this.#received++;
      return letter;
    } catch {
      // It is still being written.
      return undefined;
    }
  }
}
