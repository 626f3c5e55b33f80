// The server's list of conversations, kept up to date.
import { codeOf } from "../base/failure";
import { Listeners } from "../base/listeners";
import { decode, type Entry, encode, entrySchema, isToken, type Listed } from "./messages";
import type { Stored } from "./reading";
import { PATIENCE_MS, type Server } from "./server";
import { SUBJECTS } from "./streams";

export class Directory {
  /** Gives the id of the conversation. */
  readonly onChange = new Listeners<string>();
  readonly #entries = new Map<string, { entry: Entry; position: number }>();
  #loading: Promise<void> | undefined;

  constructor(private readonly server: Server) {
    server.listen(SUBJECTS.newsOf(SUBJECTS.entry("*")), ({ subject, headers, data }) =>
      this.#take({ subject, data, position: Number(headers?.get("Nats-Sequence")) }),
    );
    server.onChange.add(() => {
      this.#loading = undefined;
      if (server.state.kind === "connected") this.load().catch(() => {});
    });
  }

  /** Once for each connection. */
  async load(): Promise<void> {
    await this.server.check();
    this.#loading ??= this.server.read(SUBJECTS.entry("*"), 0).then(
      (all) => {
        for (const each of all) this.#take(each);
      },
      (error: unknown) => {
        this.#loading = undefined;
        throw error;
      },
    );
    return this.#loading;
  }

  /** For when the news of it may still be on its way. */
  async reread(id: string): Promise<Listed | undefined> {
    const stored = isToken(id) && (await this.server.last(SUBJECTS.entry(id)));
    if (stored) this.#take(stored);
    return this.get(id);
  }

  get(id: string): Listed | undefined {
    const { entry } = this.#entries.get(id) ?? {};
    return entry && "family" in entry ? entry : undefined;
  }

  /** Whether it has been taken out of that family. */
  hasLeft(id: string, family: string): boolean {
    const { entry } = this.#entries.get(id) ?? {};
    return entry !== undefined && !("family" in entry && entry.family === family);
  }

  all(): [id: string, entry: Listed][] {
    return [...this.#entries].flatMap(([id, { entry }]) =>
      "family" in entry ? [[id, entry]] : [],
    );
  }

  /** `change` is asked again if someone else writes first. If it gives nothing, nothing is written. */
  async update(
    id: string,
    change: (entry: Listed | undefined) => Entry | undefined,
  ): Promise<void> {
    const subject = SUBJECTS.entry(id);
    for (let tries = 5; ; tries--) {
      const entry = change(this.get(id));
      if (!entry) return;
      const [data, after] = [encode(entry), this.#entries.get(id)?.position ?? 0];
      try {
        const position = await this.server.persist(PATIENCE_MS, () =>
          this.server.put(subject, data, after),
        );
        return this.#take({ subject, data, position });
      } catch (error) {
        if (codeOf(error) !== "overtaken" || tries === 0) throw error;
        await this.reread(id);
      }
    }
  }

  #take({ subject, data, position }: Stored): void {
    const id = subject.slice(subject.lastIndexOf(".") + 1);
    const entry = decode(entrySchema, data);
    if (!entry || !isToken(id) || !(position > (this.#entries.get(id)?.position ?? 0))) return;
    this.#entries.set(id, { entry, position });
    this.onChange.emit(id);
  }
}
