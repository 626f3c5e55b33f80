import path from "path-browserify";
import { type Config, readConfig, WITHHELD_KEY, writeConfig } from "../../../workspace/git/config";
import {
  type IndexEntry,
  readIndex,
  SUBMODULE,
  writeIndex,
} from "../../../workspace/git/index-file";
import { BRANCHES, type Refs, refsOf, resolveRef, targetOf } from "../../../workspace/git/refs";
import { holdsSecrets } from "../../../workspace/transfer/project-rules";
import { decode, encode } from "../shell/system/bytes";
import type { Call } from "../shell/system/call";
import type { Files } from "../shell/system/files";
import { formatTime } from "../shell/time/format";
import { readTime } from "../shell/time/parse";
import { fixedZone, readOffset, zoneOf } from "../shell/time/zones";
import { fatal, refused } from "./errors";
import { type Commit, History, type Person, signatureOf } from "./history";
import { Objects, type Versions, writeFile } from "./objects";

/** One run of git: `here` is the folder after any -C, and `settings` are those of -c. */
export interface Invocation {
  call: Call;
  here: Files;
  settings: Config;
}

export const WITHHELD = "Its name says that it holds secrets, and the workspace does not have it.";

/** In `.git`: the secrets that git itself took out of the workspace. */
const PUT_AWAY = "fumehood-put-away";

const NOBODY = { name: "Fumehood", email: "agent@fumehood.invalid" };
const UNFINISHED = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};
const ESCAPES = "abtnvfr";

export class Repository {
  readonly call: Call;
  /** The files from the top of the work tree, and from `.git`. */
  readonly root: Files;
  readonly git: Files;
  /** The files from the current folder. */
  readonly here: Files;
  /** The way from the top to the current folder, with a last slash. */
  readonly prefix: string;
  readonly config: Map<string, string>;
  /** Committed secrets that the import left out. They must not be shown or restored in passing. */
  readonly withheld: Set<string>;
  readonly objects: Objects;
  readonly history: History;
  readonly refs: Refs;

  constructor({ call, here, settings }: Invocation) {
    let root = here;
    while (!root.isFile(".git/HEAD")) {
      if (root.isFile(".git"))
        throw refused(
          "a .git that points elsewhere, as in a worktree or a submodule,",
          "Import the main repository.",
        );
      if (root.cwd === "/")
        throw fatal("not a git repository (or any of the parent directories): .git");
      root = root.in("..");
    }
    this.call = call;
    this.root = root;
    this.git = root.in(".git");
    this.here = here;
    this.prefix = path.relative(root.cwd, here.cwd).replace(/.$/s, "$&/");
    const config = readConfig(this.text("config"));
    this.config = new Map([...config, ...settings]);
    this.withheld = new Set(config.flatMap(([key, value]) => (key === WITHHELD_KEY ? value : [])));
    for (const [key, usual] of Object.entries({ objectformat: "sha1", refstorage: "files" })) {
      const value = this.config.get(`extensions.${key}`) ?? usual;
      if (value !== usual) throw refused(`a repository that uses ${value}`);
    }
    this.objects = new Objects(this.git, Number(this.config.get("core.abbrev")));
    this.history = new History(this.objects, new Set(this.text("shallow").split("\n")));
    const loose = ["HEAD", "MERGE_HEAD", ...this.git.walk("refs")].filter(this.git.isFile);
    this.refs = refsOf(
      this.text("packed-refs"),
      loose.map((name) => [name, this.text(name)]),
    );
  }

  /** Of a file in `.git`. Empty if there is none. */
  text(name: string): string {
    return this.git.isFile(name) ? decode(this.git.read(name)) : "";
  }

  isOn(key: string, usual = false): boolean {
    const value = this.config.get(key);
    return value === undefined ? usual : /^(true|yes|on|1)$/i.test(value);
  }

  /** Missing before the first commit. */
  get head(): string | undefined {
    return resolveRef(this.refs, "HEAD");
  }

  /** Missing where HEAD is detached. */
  get branch(): string | undefined {
    return targetOf(this.refs, "HEAD")?.replace(BRANCHES, "");
  }

  async filesAt(commit: string | undefined): Promise<Versions> {
    return this.objects.filesOf(commit && (await this.history.commit(commit)).tree);
  }

  async headCommit(): Promise<Commit | undefined> {
    return this.head ? this.history.commit(this.head) : undefined;
  }

  async index(): Promise<IndexEntry[]> {
    const entries = this.git.isFile("index") ? await readIndex(this.git.read("index")) : [];
    const around = entries.find(
      (e) => e.mode === SUBMODULE && this.prefix.startsWith(`${e.path}/`),
    );
    if (around) throw refused(`working in the submodule ${around.path}`, "Import it by itself.");
    return entries;
  }

  async saveIndex(entries: readonly IndexEntry[]): Promise<void> {
    this.git.write("index", await writeIndex(entries));
  }

  setRef(name: string, value: string): void {
    writeFile(this.git, name, `${value}\n`);
    this.refs.set(name, value);
  }

  removeRef(name: string): void {
    if (this.git.isFile(name)) removeFile(this.git, name);
    const packed = this.text("packed-refs");
    const kept = packed.replace(/^\w+ (.*)\n(\^.*\n)?/gm, (lines, ref) =>
      ref === name ? "" : lines,
    );
    if (kept !== packed) writeFile(this.git, "packed-refs", kept);
    this.refs.delete(name);
  }

  editConfig(edit: (config: Config) => Config): void {
    const before = readConfig(this.text("config"));
    const after = writeConfig(edit(before));
    if (after !== writeConfig(before)) writeFile(this.git, "config", after);
  }

  /** Adds to HEAD's reflog, which says where a detached HEAD came from, and keeps what it leaves. */
  logMove(from: string | undefined, message: string): void {
    const line = `${from ?? "0".repeat(40)} ${this.head} ${signatureOf(this.person("COMMITTER"))}\t${message}\n`;
    if (this.head) writeFile(this.git, "logs/HEAD", this.text("logs/HEAD") + line);
  }

  get lastCheckout(): { oid: string; from: string; to: string } | undefined {
    const moves = this.text("logs/HEAD").matchAll(
      /^\w+ (\w+) .*\tcheckout: moving from (\S+) to (\S+)$/gm,
    );
    const [, oid, from = "", to = ""] = [...moves].at(-1) ?? [];
    return oid ? { oid, from, to } : undefined;
  }

  person(role: "AUTHOR" | "COMMITTER", date = this.call.env[`GIT_${role}_DATE`]): Person {
    const { env } = this.call;
    const [name = "", email = ""] = (["name", "email"] as const).map((part) =>
      (env[`GIT_${role}_${part.toUpperCase()}`] || this.config.get(`user.${part}`) || NOBODY[part])
        .replace(/[<>\n]/g, "")
        .trim(),
    );
    const [, seconds] = /^@?(\d{9,})( [+-]\d{4})?$/.exec(date ?? "") ?? [];
    const [, offset] = /[:\s]\d*\s*([+-]\d\d:?\d\d|Z)$/.exec(date ?? "") ?? [];
    const zone = offset ? fixedZone(offset === "Z" ? 0 : readOffset(offset)) : zoneOf(env.TZ);
    const time = seconds ? Number(seconds) * 1000 : readTime(date || "now", Date.now(), zone);
    return { name, email, time: Math.floor(time / 1000), zone: formatTime("%z", time, zone) };
  }

  /** Also a secret that only older commits have, which no import could list. */
  hides(name: string): boolean {
    if (this.withheld.has(name)) return true;
    return (
      holdsSecrets(name) &&
      !this.root.isFile(name) &&
      !this.text(PUT_AWAY).split("\n").includes(name)
    );
  }

  /** A secret that the workspace had may come back. */
  putAway(name: string): void {
    if (holdsSecrets(name)) this.git.write(PUT_AWAY, encode(`${name}\n`), "a");
  }

  refuseSecret(name: string): void {
    if (this.hides(name)) throw refused(`reading ${name}`, WITHHELD);
  }

  refuseUnfinished(): void {
    for (const [name, what] of Object.entries(UNFINISHED))
      if (this.git.exists(name))
        throw refused(
          `going on with a ${what}`,
          "Finish it with real git, and import the project again.",
        );
  }

  /** A path from the top, as it is typed in the current folder. */
  relative(name: string): string {
    const way = path.relative(`/${this.prefix}`, `/${name}`);
    return name.endsWith("/") ? `${way || "."}/` : way;
  }

  /** As C would write it, if it has an unusual character. */
  quote(name: string, evenForSpace = false): string {
    const unusual = this.isOn("core.quotepath", true)
      ? /[^ -~]|["\\]/gu
      : /[^ -~\x80-\u{10ffff}]|["\\]/gu;
    const escaped = name.replace(unusual, (sign) => {
      const letter = /["\\]/.test(sign) ? sign : ESCAPES[sign.charCodeAt(0) - 7];
      const codes = letter
        ? [letter]
        : [...encode(sign)].map((byte) => byte.toString(8).padStart(3, "0"));
      return `\\${codes.join("\\")}`;
    });
    return escaped !== name || (evenForSpace && name.includes(" ")) ? `"${escaped}"` : name;
  }

  /** To standard error. */
  tell(text: string): Promise<void> | undefined {
    return this.call.print(text, this.call.process.output(2));
  }
}

/** With the folders that this leaves empty. */
export function removeFile(files: Files, name: string): void {
  files.remove(name);
  const folder = path.dirname(name);
  if (folder !== "." && files.list(folder).length === 0) removeFile(files, folder);
}
