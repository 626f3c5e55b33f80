// Images are workspace files, or what a tool drew. The log names them, and they are encoded only to be sent.

import type { Message } from "../../agent/context";
import type { SentImage } from "../../agent/dialogue";
import { asNotice, quoted } from "../../agent/notices";
import { codeOf, messageOf } from "../../base/failure";
import type { ConversationEvent, ModelId } from "../../log/events";
import { threadOf } from "../../log/thread";
import type { ModelFacts } from "../../models/facts";
import type { Snapshot } from "../../workspace/snapshot";

const MAX_PER_MESSAGE = 10;
/** Anthropic lowers its size limit past this many. */
const MAX_PER_REQUEST = 20;

export class ConversationImages {
  /** The encoded images of the last request. */
  #urls = new Map<string, Promise<string>>();
  /** By model, the last event whose images it refused. Later ones get their own chance. */
  readonly #refusedUpTo = new Map<string, number>();

  constructor(private readonly files: { latest: Snapshot; after(seq: number): Snapshot }) {}

  /** Those that were attached since the last message, and are still there. */
  async attached(log: readonly ConversationEvent[]): Promise<string[]> {
    const thread = threadOf(log);
    const since = thread.slice(thread.findLastIndex(({ type }) => type === "user_message") + 1);
    const paths = new Set(
      since.flatMap((event) => (event.type === "files_changed" && event.attached) || []),
    );
    const present = [...paths].map(async (path) =>
      (await this.files.latest.stat(path)) ? [path] : [],
    );
    return (await Promise.all(present)).flat().slice(0, MAX_PER_MESSAGE);
  }

  /** Each image becomes a URL, or a notice of why the model does not see it. */
  async encode(messages: readonly Message[], model: ModelId): Promise<readonly Message[]> {
    const all = imagesIn(messages);
    if (all.length === 0) return messages;
    const { imageUrl } = await import("../../models/image-url");
    const [known, latest] = [this.#urls, new Set(all.slice(-MAX_PER_REQUEST))];
    this.#urls = new Map();

    const urlOf = async (picture: (typeof all)[number]): Promise<string> => {
      const { seq, path, drawn } = picture;
      if (seq <= this.withheldFrom(model)) throw new Error("your server refused it");
      if (!latest.has(picture)) throw new Error("newer images took its place");
      const key = `${seq} ${path}`;
      const files = this.files.after(seq);
      const url =
        known.get(key) ?? (drawn ? files.readObject(drawn) : files.read(path)).then(imageUrl);
      this.#urls.set(key, url);
      return url;
    };
    const encoded = messages.map(async (message): Promise<Message> => {
      if (message.role !== "user" || !message.pictures?.length) return message;
      const [imageUrls, notes]: [string[], string[]] = [[], []];
      for (const picture of message.pictures) {
        await urlOf(picture).then(
          (url) => imageUrls.push(url),
          (error: unknown) =>
            notes.push(
              asNotice(
                `You cannot see the image ${quoted(picture.path)}: ${messageOf(error)}. Say so if it matters.`,
              ),
            ),
        );
      }
      return { ...message, text: [message.text, ...notes].join("\n\n"), imageUrls };
    });
    return Promise.all(encoded);
  }

  /** The last event whose images that model is not sent. */
  withheldFrom(model: ModelId): number {
    return this.#refusedUpTo.get(JSON.stringify(model)) ?? 0;
  }

  /** How many images in `messages` that model is not sent. */
  leftOut(messages: readonly Message[], model: ModelId): number {
    const all = imagesIn(messages);
    const withheld = all.filter(({ seq }) => seq <= this.withheldFrom(model));
    return Math.max(withheld.length, all.length - MAX_PER_REQUEST);
  }

  /** Leaves out the images so far. Gives a way to undo that, for when they were not the cause. */
  withhold(model: ModelId, seq: number): () => void {
    const key = JSON.stringify(model);
    const before = this.#refusedUpTo.get(key) ?? 0;
    this.#refusedUpTo.set(key, seq);
    return () => this.#refusedUpTo.set(key, before);
  }
}

export const imagesIn = (messages: readonly Message[]): SentImage[] =>
  messages.flatMap((message) => (message.role === "user" && message.pictures) || []);

export const hasImages = (sent: readonly Message[]): boolean =>
  sent.some((message) => message.role === "user" && message.imageUrls?.length);

/** Servers refuse in too many ways to list. `isFinal` says that nothing else is left to try. */
export function mayBeOverImages(error: unknown, isFinal: boolean, facts: ModelFacts): boolean {
  const code = codeOf(error);
  const namesThem = /image|vision|multi-?modal|\(413\)/i.test(messageOf(error));
  if (code === "bad_request") return namesThem || facts.vision !== true;
  if (!["server", "not_found", "context_overflow"].includes(code)) return false;
  return namesThem || (isFinal && code !== "not_found");
}
