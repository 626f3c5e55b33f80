import { Failure } from "../base/failure";
import { type NamedSnapshot, namedSnapshots } from "../log/named-snapshots";
import type { Journal } from "../loop/journal";
import { checkedName, checkedPoint } from "./checks";
import type { ConversationFiles } from "./files";

/** A name is one event, and points to files that are stored already. */
export class ConversationSnapshots<Started> {
  constructor(
    private readonly journal: Journal,
    private readonly files: ConversationFiles,
    private readonly startFrom: (snapshot: NamedSnapshot) => Promise<Started>,
  ) {}

  async list(): Promise<NamedSnapshot[]> {
    return namedSnapshots(this.journal.events);
  }

  async save(givenName: string, options: { at?: number } = {}): Promise<void> {
    const { journal } = this;
    const name = checkedName(givenName);
    const naming = (): Promise<void> =>
      this.#naming(async () => {
        if ((await this.list()).some((other) => other.name === name))
          throw new Failure("exists", `There is a snapshot named "${name}" already.`);
        return { name, at: options.at ?? journal.events.length };
      });
    if (options.at === undefined) await naming();
    else await this.files.goingBack(checkedPoint(options.at, journal.events), naming);
  }

  remove(name: string): Promise<void> {
    return this.#naming(async () => ({ name: (await this.#find(name)).name }));
  }

  async restore(name: string, options: { path?: string } = {}): Promise<void> {
    await this.files.restore(await this.#find(name), options.path);
  }

  async start(name: string): Promise<Started> {
    return this.startFrom(await this.#find(name));
  }

  /** Queued with the edits, so that the named files include every edit asked for earlier. */
  #naming(decide: () => Promise<{ name: string; at?: number }>): Promise<void> {
    const { journal, files } = this;
    return journal.write(() =>
      files.exclusively(async () => {
        await journal.save();
        journal.append("user", { type: "snapshot_named", ...(await decide()) });
      }),
    );
  }

  async #find(givenName: string): Promise<NamedSnapshot> {
    const name = checkedName(givenName);
    const found = (await this.list()).find((other) => other.name === name);
    if (found) return found;
    throw new Failure("not_found", `There is no snapshot named "${name}".`);
  }
}
