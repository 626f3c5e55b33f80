// Commits, and walks among them.
import { decode } from "../shell/system/bytes";
import type { Objects } from "./objects";

export interface Person {
  name: string;
  email: string;
  /** In seconds. */
  time: number;
  /** Such as "+0100". */
  zone: string;
}

export interface Commit {
  oid: string;
  tree: string;
  parents: string[];
  author: Person;
  committer: Person;
  message: string;
}

export const signatureOf = ({ name, email, time, zone }: Person): string =>
  `${name} <${email}> ${time} ${zone}`;

export function personOf(signature = ""): Person {
  const [, name = "", email = "", time = 0, zone = "+0000"] =
    /^(.*?) ?<(.*?)>(?: (\d+) ([+-]\d+))?/.exec(signature) ?? [];
  return { name, email, time: Number(time), zone };
}

/** Of a commit or a tag. */
export function fieldsOf(text: string): { all(name: string): string[]; message: string } {
  const [head = "", message = ""] = text.split(/\n\n(.*)/s);
  const all = (name: string): string[] =>
    head
      .split("\n")
      .flatMap((line) => (line.startsWith(`${name} `) ? line.slice(name.length + 1) : []));
  return { all, message };
}

const [LEFT, RIGHT, BOTH] = [1, 2, 3];

export class History {
  readonly #commits = new Map<string, Commit>();

  /** The parents of `shallow` commits were not cloned. */
  constructor(
    private readonly objects: Objects,
    private readonly shallow: ReadonlySet<string>,
  ) {}

  async commit(oid: string): Promise<Commit> {
    const known = this.#commits.get(oid);
    if (known) return known;
    const { bytes } = await this.objects.read(oid);
    const [encoding] = fieldsOf(decode(bytes)).all("encoding");
    const { all, message } = fieldsOf(
      encoding ? new TextDecoder(encoding).decode(bytes) : decode(bytes),
    );
    const commit = {
      oid,
      message,
      tree: all("tree").join(),
      parents: this.shallow.has(oid) ? [] : all("parent"),
      author: personOf(all("author")[0]),
      committer: personOf(all("committer")[0]),
    };
    this.#commits.set(oid, commit);
    return commit;
  }

  /** Newest first. `parentsOf` chooses where to go on from a commit, once that has been given. */
  async *walk(
    starts: string[],
    parentsOf = (commit: Commit) => commit.parents,
  ): AsyncGenerator<Commit> {
    const [queue, seen]: [Commit[], Set<string>] = [[], new Set()];
    for (let next = starts; ; ) {
      for (const oid of next) {
        if (!seen.has(oid)) enqueue(queue, await this.commit(oid));
        seen.add(oid);
      }
      const commit = queue.shift();
      if (!commit) return;
      yield commit;
      next = parentsOf(commit);
    }
  }

  /** The commits that only one side reaches, and the nearest that both do. */
  async compare(
    left: string[],
    right: string[],
  ): Promise<{ left: Set<string>; right: Set<string>; bases: string[] }> {
    const reached = new Map<string, number>();
    const queue: Commit[] = [];
    const reach = async (oids: string[], side: number): Promise<void> => {
      for (const oid of oids) {
        const before = reached.get(oid) ?? 0;
        reached.set(oid, before | side);
        if ((before | side) !== before) enqueue(queue, await this.commit(oid));
      }
    };
    await reach(left, LEFT);
    await reach(right, RIGHT);
    // A shared commit can still lead to one that seemed to be one side's, unless it is older.
    let oldest = Infinity;
    while (
      queue.some(({ oid, committer }) => reached.get(oid) !== BOTH || committer.time >= oldest)
    ) {
      const { oid, parents, committer } = queue.shift() as Commit;
      if (reached.get(oid) !== BOTH) oldest = Math.min(oldest, committer.time);
      await reach(parents, reached.get(oid) ?? 0);
    }
    const by = (side: number): string[] =>
      [...reached.keys()].filter((oid) => reached.get(oid) === side);
    const shared = await Promise.all(by(BOTH).map((oid) => this.commit(oid)));
    const older = new Set(shared.flatMap(({ parents }) => parents));
    const bases = shared
      .filter(({ oid }) => !older.has(oid))
      .sort((a, b) => b.committer.time - a.committer.time);
    return {
      left: new Set(by(LEFT)),
      right: new Set(by(RIGHT)),
      bases: bases.map(({ oid }) => oid),
    };
  }
}

function enqueue(queue: Commit[], commit: Commit): void {
  const at = queue.findIndex(({ committer }) => committer.time < commit.committer.time);
  queue.splice(at < 0 ? queue.length : at, 0, commit);
}
