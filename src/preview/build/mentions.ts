// Which files a script will ask for is known only when it runs. Its strings are a good guess.
import type { ListedFile } from "../../workspace/snapshot";
import { isPage, locate, pagesAt } from "../addresses";
import type { Sources } from "./sources";

const MAX_NAME_LENGTH = 200;

/** A whole string may be a name with spaces, and a longer one may be HTML or CSS with names in it. */
function namesIn(strings: readonly string[]): string[] {
  const parts = strings.flatMap((text) => [text, ...text.split(/["'`()<>,\n]/)]);
  return [...new Set(parts)].filter(
    (part) => part.length <= MAX_NAME_LENGTH && /\.[a-z][a-z\d]{1,7}([?#]|$)/i.test(part),
  );
}

/** Of strings that something is joined to, the ends that name a folder. */
function foldersIn(starts: readonly string[]): string[] {
  const ends = starts.map((text) => text.split(/["'`()<>\s]/).at(-1) ?? "");
  return [...new Set(ends)].filter((end) => /\w\//.test(end));
}

export class Mentions {
  constructor(
    private readonly sources: Sources,
    private readonly page: string,
  ) {}

  /** `from` is a script, whose strings may be relative to itself or to the page. */
  async files(strings: readonly string[], from = this.page): Promise<ListedFile[]> {
    const paths = namesIn(strings).flatMap((name) => this.#meanings(name, from));
    const files = await Promise.all(paths.map((paths) => this.sources.find(paths)));
    return files.filter((file) => file !== undefined);
  }

  async folders(starts: readonly string[], from: string): Promise<ListedFile[]> {
    const paths = foldersIn(starts).flatMap((start) => this.#meanings(start, from).flat());
    return (await Promise.all(paths.map((path) => this.sources.startingWith(path)))).flat();
  }

  /** A link needs no ending: "about/" is a page. */
  async pages(links: readonly string[]): Promise<ListedFile[]> {
    const paths = links.flatMap((link) => this.#meanings(link, this.page));
    const files = await Promise.all(paths.map((paths) => this.sources.find(pagesAt(paths))));
    return files.filter((file) => file !== undefined).filter(({ path }) => isPage(path));
  }

  #meanings(reference: string, from: string): string[][] {
    return [...new Set([this.page, from])]
      .map((base) => locate(reference, this.page, base))
      .flatMap((target) => (target.type === "file" ? [target.paths] : []));
  }
}
