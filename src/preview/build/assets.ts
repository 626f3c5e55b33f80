import { locate, NOTHING, replaceCssReferences } from "../addresses";
import { dataUrl } from "../data-url";
import type { Entry } from "../messages";
import { buildFailure, describePlace, lineAt, type Place, type Sources } from "./sources";

/** Turns the images, fonts and style sheets that one page names into data URLs. */
export class Assets {
  constructor(
    private readonly sources: Sources,
    private readonly page: string,
    private readonly report: (entry: Entry) => void,
  ) {}

  /** Undefined if the reference needs no change. */
  url(reference: string, place: Place): Promise<string | undefined> {
    return this.#follow(reference, place, (path) => this.sources.url(path));
  }

  sheetUrl(reference: string, place: Place, within: string[] = []): Promise<string | undefined> {
    return this.#follow(reference, place, async (path) => {
      const text = within.includes(path) ? "" : await this.sources.text(path);
      const css = await this.css(text, { path, line: 1 }, [...within, path]);
      return dataUrl(css, "text/css;charset=utf-8");
    });
  }

  css(text: string, { path, line }: Place, within: string[] = []): Promise<string> {
    const placeAt = (index: number): Place => ({ path, line: line + lineAt(text, index) - 1 });
    const tailwind = text.search(/^\s*?(@tailwind\s|@import\s*["']tailwindcss)/m);
    if (tailwind >= 0) {
      const place = placeAt(text.indexOf("@", tailwind));
      throw buildFailure(place, "Tailwind is not available. Write plain CSS.");
    }
    return replaceCssReferences(text, (reference, isImport, index) =>
      isImport
        ? this.sheetUrl(reference, placeAt(index), within)
        : this.url(reference, placeAt(index)),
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
