import * as z from "zod";
import { FILE_ATTRIBUTES, locate } from "../addresses";
import { scriptUrl } from "../data-url";
import type { Assets } from "./assets";
import type { Modules } from "./modules";
import { packageAt } from "./resolve";
import { buildFailure, lineAt, type Place, type Sources } from "./sources";
import { isMark, isTailwindAddress, type Tailwind } from "./tailwind";

const RUNS = /^(|module|(text|application)\/(javascript|ecmascript|babel|jsx|tsx|typescript))$/;

const importMap = z.object({ imports: z.record(z.string(), z.string()).default({}) });

/** Rewrites a page so that it names no file. */
export class Page {
  /** Addresses and other text that may name a file or a page. */
  readonly strings: string[] = [];
  #html = "";

  constructor(
    private readonly sources: Sources,
    private readonly assets: Assets,
    private readonly modules: Modules,
    private readonly tailwind: Tailwind,
    private readonly path: string,
  ) {}

  async build(): Promise<string> {
    this.#html = await this.sources.text(this.path);
    // Such a document runs nothing and loads nothing.
    const document = new DOMParser().parseFromString(this.#html, "text/html");
    for (const element of elementsIn(document)) {
      await this.#attributes(element);
      if (element.localName === "script") await this.#script(element);
      else if (element.localName === "link") await this.#link(element);
      else if (element.localName === "style") await this.#style(element);
      else await this.#files(element);
    }
    const css = this.tailwind.cdnSheet();
    if (css) document.head.append(styleWith(document, css));
    return document.documentElement.outerHTML;
  }

  #placeOf(text: string): Place {
    const indexes = [`"${text}"`, `>${text}</`, text].map((form) => this.#html.indexOf(form));
    return { path: this.path, line: lineAt(this.#html, indexes.find((index) => index >= 0) ?? 0) };
  }

  async #attributes(element: Element): Promise<void> {
    // A form's field that is named "attributes" would hide the form's own.
    for (const attribute of Reflect.get(Element.prototype, "attributes", element)) {
      const { name, value } = attribute;
      if (name === "style" && /url\(/i.test(value)) {
        attribute.value = await this.assets.css(value, this.#placeOf(value));
      } else if (name.startsWith("on") && name in HTMLElement.prototype) {
        const start = this.#placeOf(value);
        const handler = await this.modules.link({
          text: value,
          start,
          name: ".js",
          kind: "handler",
        });
        attribute.value = handler.code;
      } else if (/^(data-|value$|action$)/.test(name) || element.localName === "a") {
        this.strings.push(value);
      }
    }
  }

  async #files(element: Element): Promise<void> {
    for (const name of FILE_ATTRIBUTES[element.localName] ?? []) {
      const reference = element.getAttribute(name);
      const url = reference && (await this.assets.url(reference, this.#placeOf(reference)));
      if (url) element.setAttribute(name, url);
    }
    const set = /^(img|source)$/.test(element.localName) && element.getAttribute("srcset");
    if (!set || set.includes("data:")) return;
    const choices: string[] = [];
    for (const choice of set.split(",")) {
      const [reference = "", size = ""] = choice.trim().split(/\s+/);
      choices.push(`${await this.assets.url(reference, this.#placeOf(set))} ${size}`);
    }
    element.setAttribute("srcset", choices.join(", "));
  }

  async #link(element: Element): Promise<void> {
    const reference = element.getAttribute("href") ?? "";
    // The others show nothing in a frame, and `preconnect` would escape the content policy.
    if (!/\bstylesheet\b/i.test(element.getAttribute("rel") ?? "")) return element.remove();
    const sheet = await this.assets.sheet(reference, this.#placeOf(reference));
    if (sheet && isMark(sheet)) {
      const style = styleWith(element.ownerDocument, sheet);
      style.media = element.getAttribute("media") ?? "";
      return element.replaceWith(style);
    }
    if (sheet) element.setAttribute("href", sheet);
    element.removeAttribute("integrity");
  }

  async #style(element: Element): Promise<void> {
    const css = element.textContent;
    const place = this.#placeOf(css);
    if (element.getAttribute("type") === "text/tailwindcss") {
      await this.tailwind.addToCdnSheet(css, place, this.assets);
      element.remove();
    } else element.textContent = await this.assets.css(css, place);
  }

  async #script(element: Element): Promise<void> {
    const type = element.getAttribute("type")?.trim().toLowerCase() ?? "";
    if (type === "importmap") return this.#importMap(element);
    if (!RUNS.test(type)) return void this.strings.push(element.textContent);

    const reference = element.getAttribute("src");
    const place = this.#placeOf(reference ?? element.textContent);
    const target = reference === null ? undefined : locate(reference, this.path);
    if (target?.type === "other") return;
    if (target?.type === "web") {
      // React is built in, and so is what pages load Babel for.
      if (packageAt(target.url)) this.modules.usesReact = true;
      else if (isTailwindAddress(target.url)) this.tailwind.useCdn(target.url, place);
      else if (!/babel/.test(target.url)) await this.assets.url(target.url, place);
      return element.remove();
    }
    const file = target && (await this.sources.find(target.paths));
    if (target && !file) {
      const advice = "Create it, or correct the path.";
      throw buildFailure(place, `The script ${target.paths[0]} does not exist. ${advice}`);
    }

    const run = async (code: string, isModule: boolean): Promise<void> => {
      element.textContent = "";
      element.removeAttribute("integrity");
      element.setAttribute("type", isModule ? "module" : "");
      element.setAttribute("src", await scriptUrl(code));
    };
    if (file && type === "module") {
      return run(`import ${JSON.stringify(await this.modules.add(file.path, place))};`, true);
    }
    const isCompiled = /babel|sx|typescript/.test(type) || /\.(jsx|tsx?)$/i.test(file?.path ?? "");
    const script = await this.modules.link({
      text: file ? await this.sources.text(file.path) : element.textContent,
      start: file ? { path: file.path, line: 1 } : place,
      name: file?.path ?? (isCompiled ? ".tsx" : ".js"),
      kind: type === "module" ? "module" : isCompiled ? "either" : "classic",
    });
    // These mean nothing on an inline script, but would on the one that takes its place.
    if (!file && !script.isModule)
      for (const name of ["async", "defer"]) element.removeAttribute(name);
    // Babel waits for the page.
    if (isCompiled) element.setAttribute("defer", "");
    await run(script.code, script.isModule);
  }

  #importMap(element: Element): void {
    try {
      const { imports } = importMap.parse(JSON.parse(element.textContent));
      for (const [from, to] of Object.entries(imports)) this.modules.aliases.set(from, to);
    } catch {
      const form = '{ "imports": { "name": "./file.js" } }';
      const place = this.#placeOf(element.textContent);
      throw buildFailure(place, `The import map must be JSON of the form ${form}.`);
    }
    element.remove();
  }
}

const styleWith = (document: Document, textContent: string): HTMLStyleElement =>
  Object.assign(document.createElement("style"), { textContent });

function elementsIn(root: Document | DocumentFragment): Element[] {
  return [...root.querySelectorAll("*")].flatMap((element) =>
    element instanceof HTMLTemplateElement ? elementsIn(element.content) : element,
  );
}
