import { locate, NOTHING, replaceCssReferences } from "../addresses";
import { dataUrl } from "../data-url";
import type { Entry } from "../messages";
import type { Resolver } from "./resolve";
import { describePlace, type Place, placeIn, type Sources } from "./sources";
import { isMark, type Tailwind } from "./tailwind";

/** Turns the images, fonts and style sheets that one page names into data URLs. */
export class Assets {
  constructor(
    private readonly sources: Sources,
    private readonly resolver: Resolver,
    private readonly tailwind: Tailwind,
    private readonly page: string,
    private readonly report: (entry: Entry) => void,
  ) {}

  /** Undefined if the reference needs no change. */
  url(reference: string, place: Place): Promise<string | undefined> {
    return this.#follow(reference, place, (path) => this.sources.url(path));
  }

  /** The address for a style sheet, or its mark if Tailwind compiles it. */
  async sheet(reference: string, place: Place, within: string[] = []): Promise<string | undefined> {
    const load = async (path: string): Promise<string> => {
      const text = within.includes(path) ? "" : await this.sources.text(path);
      const css = await this.css(text, { path, line: 1 }, [...within, path]);
      return isMark(css) ? css : dataUrl(css, "text/css;charset=utf-8");
    };
    const file = await this.resolver.sheet(reference, place);
    return file ? load(file.path) : this.#follow(reference, place, load);
  }

  async css(text: string, start: Place, within: string[] = []): Promise<string> {
    if (await this.tailwind.isIn(text, start)) return this.tailwind.add(text, start, this);
    return replaceCssReferences(text, (reference, isImport, index) =>
      isImport
        ? this.sheet(reference, placeIn(text, start, index), within)
        : this.url(reference, placeIn(text, start, index)),
    );
  }

  async #follow(
    reference: string,
    place: Place,
    load: (path: string) => Promise<string>,
  ): Promise<string | undefined> {
    const target = locate(reference, this.page, place.path);
    if (target.type === "other") return undefined;
    if (target.type === "web") {
      this.report({ kind: "blocked", text: target.url, place: describePlace(place) });
      return NOTHING;
    }
    const file = await this.sources.find(target.paths);
    if (file) return (await load(file.path)) + target.hash;
    this.report({ kind: "missing", text: target.paths[0], place: describePlace(place) });
    return NOTHING;
  }
}
