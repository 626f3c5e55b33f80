// Gathers what Tailwind needs. It runs in the frame, since its configuration and plugins are code.
import { replaceCssReferences, rootsOf } from "../addresses";
import { PAGE_CONFIG, SUPPORT, type TailwindInput, tailwindMark } from "../app";
import { scriptUrl } from "../data-url";
import type { Entry } from "../messages";
import { ALL } from "./imports";
import type { Linker } from "./linker";
import { isInPackage } from "./packages";
import type { Resolver } from "./resolve";
import type { Script } from "./script";
import { buildFailure, describePlace, type Place, placeIn, type Sources } from "./sources";

const OWN_SHEET = /^tailwindcss(\/|$)/;
const DIRECTIVE =
  /(^|[\s;{}])@(tailwind|apply|theme|reference|config|plugin|utility|variant|custom-variant)\s/;
const OLD_START = /@tailwind\s+(base|components)|@import\s*["']tailwindcss\/(base|components)["']/;
const NEW_START = /@import\s*["']tailwindcss|@theme\b/;
const OLD_PARTS = ["base", "components", "utilities"];
const OLD_PART = /@tailwind\s+(\w+)\s*;?|@import\s*["']tailwindcss\/(\w+)["']\s*;?/g;
const NAMED = /@(reference|config|plugin)\s+["']([^"']+)["']/g;
const CONFIGS = ["js", "cjs", "mjs", "ts"].map((ending) => `tailwind.config.${ending}`);
/** Classes that no other framework has. */
const OWN_CLASS = /\b((bg|text|border)-[a-z]+-[1-9]00|text-[2-9]xl|grid-cols-\d+)\b/g;
const MAX_CANDIDATES = 20_000;

const OLD_WARNING =
  "This page is written for Tailwind 3, but a preview draws it with version 4, adapted. These still differ: how gradients blend, outline widths and outline-none, the larger drop shadows, the order of stacked variants, transforms (a class adds to your own transform instead of replacing it), the reset of form controls, and which of two clashing classes wins. Classes that only version 4 has work here too.";

const oldSheet = (part: string): string =>
  OLD_PARTS.includes(part) ? `@import "tailwindcss/old_${part}";` : "";

/** Gives an image or a font its address. */
interface Urls {
  url(reference: string, place: Place): Promise<string | undefined>;
}

export const isMark = (css: string): boolean => /^\/\* tailwind \d+ \*\/$/.test(css);

export const isTailwindAddress = (url: string): boolean =>
  /^https?:\/\/(cdn\.tailwindcss\.com(\/|$)|[^?]*\/@tailwindcss\/browser\b)/.test(url);

const withoutComments = (css: string): string =>
  css.replace(/("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\*.*?\*\//gs, (all, text?: string) =>
    text ? all : all.replace(/[^\n]/g, ""),
  );

const quote = (value: unknown): string => JSON.stringify(value);

/** The style sheets of one page that use Tailwind. */
export class Tailwind {
  readonly #input: TailwindInput = { sheets: [], imported: {}, candidates: [] };
  /** The names of the configurations and plugins. */
  readonly #modules = new Set<string>();
  #cdn?: { place: Place; isOld: boolean };
  #cdnCss = "";
  #isOld = false;
  /** A sheet defines its classes, as one does that Tailwind has built. */
  #isBuilt = false;

  constructor(
    private readonly sources: Sources,
    private readonly resolver: Resolver,
    private readonly linker: Linker,
    private readonly report: (entry: Entry) => void,
  ) {}

  get isUsed(): boolean {
    return this.#input.sheets.length > 0;
  }

  /** Whether a sheet uses it, or imports one that does. */
  async isIn(text: string, place: Place, seen = new Set<string>()): Promise<boolean> {
    this.#isBuilt ||= text.search(OWN_CLASS) >= 0;
    let found = DIRECTIVE.test(withoutComments(text));
    await replaceCssReferences(text, async (reference, isImport) => {
      if (found || !isImport) return undefined;
      found = OWN_SHEET.test(reference);
      const { path } = (!found && (await this.resolver.sheet(reference, place))) || {};
      if (path && !seen.has(path))
        found = await this.isIn(await this.sources.text(path), { path, line: 1 }, seen.add(path));
    });
    return found;
  }

  /** Gives the mark that stands for the sheet. */
  async add(text: string, place: Place, urls: Urls): Promise<string> {
    return this.#mark(await this.#linked(text, place, urls), place);
  }

  useCdn(url: string, place: Place): void {
    this.#cdn = { place, isOld: url.includes("cdn.tailwindcss.com") };
    const plugins = new URL(url).searchParams.get("plugins");
    if (!plugins) return;
    const text = `Tailwind's plugins are not loaded from this address: ${plugins.slice(0, 200)}. Run npm install for each, and name it with @plugin in a <style type="text/tailwindcss">.`;
    this.report({ kind: "warning", text, place: describePlace(place) });
  }

  async addToCdnSheet(text: string, place: Place, urls: Urls): Promise<void> {
    this.#cdn ??= { place, isOld: false };
    this.#cdnCss += `${await this.#linked(text, place, urls)}\n`;
  }

  /** The mark of the sheet that the CDN's script would add, if the page has that script. */
  cdnSheet(): string | undefined {
    if (!this.#cdn) return undefined;
    const { place, isOld } = this.#cdn;
    this.#isOld ||= isOld;
    const start = isOld ? OLD_PARTS.map(oldSheet).join("") : '@import "tailwindcss";';
    const hasStart = /@import\s*["']tailwindcss/.test(this.#cdnCss);
    const config = isOld ? `@config "${PAGE_CONFIG}";` : "";
    return this.#mark(`${hasStart ? "" : start}${this.#cdnCss}${config}`, place);
  }

  /** The tags that start it, to go before the page. A page that forgot to ask for it gets a warning. */
  async scripts(scripts: Script[], html: string): Promise<string> {
    const texts = scripts
      .filter(({ start }) => !isInPackage(start.path))
      .flatMap(({ strings }) => strings);
    if (!this.isUsed) {
      const classes = [...new Set([html, ...texts].flatMap((text) => text.match(OWN_CLASS) ?? []))];
      const text = `The page has Tailwind's classes, such as ${classes[0]}, but does not load Tailwind. Write @import "tailwindcss"; in a style sheet of it.`;
      if (classes.length > 1 && !this.#isBuilt) this.report({ kind: "warning", text });
      return "";
    }
    const words = texts.flatMap((text) => [
      ...text.split(/[\s"`<>]+/),
      ...(text.match(/--[\w-]+/g) ?? []),
    ]);
    const candidates = [...new Set(words)].filter(({ length }) => length > 1 && length < 100);
    const input = { ...this.#input, candidates: candidates.slice(0, MAX_CANDIDATES) };
    const names = [...this.#modules].map(quote);
    const code = [
      ...names.map((name, index) => `import m${index} from ${name};`),
      `${SUPPORT}.startTailwind(${quote(input)}, {${names.map((name, index) => `${name}: m${index}`)}});`,
    ].join("\n");
    return `<script${names.length > 0 ? ' type="module"' : ""} src="${await scriptUrl(code)}"></script>`;
  }

  #mark(css: string, place: Place): string {
    const index = this.#input.sheets.push({ css, ...place }) - 1;
    if (this.#isOld && this.#input.old === undefined) {
      this.#input.old = index;
      this.report({ kind: "warning", text: OLD_WARNING, place: describePlace(place) });
    }
    return tailwindMark(index);
  }

  /** Gives the text with a key or an address in place of each name of a file. */
  async #linked(given: string, start: Place, urls: Urls): Promise<string> {
    const text = await this.#fromOld(withoutComments(given), start);
    let css = await replaceCssReferences(text, async (reference, isImport, index) => {
      const place = placeIn(text, start, index);
      const key = isImport && (await this.#import(reference, place, urls));
      return key ? `key:${key}` : urls.url(reference, place);
    });
    // Tailwind passes over an import that is written with url().
    css = css.replace(/(?<=@import )url\("key:([^"]*)"\)/g, '"$1"');
    for (const { 0: whole, 1: directive, 2: reference = "", index } of text.matchAll(NAMED)) {
      const place = placeIn(text, start, index);
      const key = await (directive === "reference"
        ? this.#import(reference, place, urls)
        : this.#module(reference, place));
      css = css.replace(whole, () => `@${directive} ${quote(key ?? reference)}`);
    }
    return css;
  }

  /** Version 3 has other directives, and finds its configuration by itself. */
  async #fromOld(text: string, { path }: Place): Promise<string> {
    const isOld = OLD_START.test(text) || (/@tailwind\s/.test(text) && !NEW_START.test(text));
    if (!isOld) return text;
    this.#isOld = true;
    const css = text.replace(OLD_PART, (_, part, imported) => oldSheet(part ?? imported));
    const places = rootsOf(path).flatMap((root) => CONFIGS.map((name) => root + name));
    const config = !text.includes("@config") && (await this.sources.find(places));
    if (!config) return css;
    const up = "../".repeat(rootsOf(path).length - 1);
    return `${css} @config ${quote(`./${up}${config.path}`)};`;
  }

  async #import(reference: string, place: Place, urls: Urls): Promise<string | undefined> {
    if (OWN_SHEET.test(reference)) return reference;
    if (/^(\w+:|\/\/)/.test(reference)) return undefined;
    const { path } = (await this.resolver.sheet(reference, place)) ?? {};
    if (!path) {
      const advice = /^[./]/.test(reference) ? "Correct the path." : "Run npm install for it.";
      throw buildFailure(place, `The style sheet ${quote(reference)} does not exist. ${advice}`);
    }
    const { imported } = this.#input;
    const key = `./${encodeURI(path)}`;
    if (key in imported) return key;
    // Taken first, since imports may lead back here.
    imported[key] = "";
    imported[key] = await this.#linked(await this.sources.text(path), { path, line: 1 }, urls);
    return key;
  }

  async #module(reference: string, place: Place): Promise<string> {
    const file = await this.resolver.resolve(reference, place);
    if ("react" in file) throw buildFailure(place, "React is no plugin for Tailwind.");
    const { name } = await this.linker.add(file, { kind: "static", names: [ALL] }, place);
    this.#modules.add(name);
    return name;
  }
}
