import { Failure } from "../../base/failure";
import { formatSize, MEGABYTE, toText } from "../../workspace/files";
import { folderPath } from "../../workspace/paths";
import type { ListedFile } from "../../workspace/snapshot";
import { isPage } from "../addresses";
import type { App } from "../app";
import type { Entry } from "../messages";
import { Assets } from "./assets";
import { componentPage } from "./component-page";
import { addReact, tailwindUrl } from "./libraries";
import { Linker } from "./linker";
import { Mentions } from "./mentions";
import { Modules } from "./modules";
import { Page } from "./page";
import { Resolver } from "./resolve";
import type { Script } from "./script";
import type { Sources } from "./sources";
import { Tailwind } from "./tailwind";

/** A frame starts with this much of what its scripts mention, and asks for the rest. */
const READY_BYTES = 2 * MEGABYTE;
const MAX_DOWNLOAD_BYTES = 100 * MEGABYTE;

/** The file to open for a path, which may be a folder's. */
export async function findEntry(sources: Sources, given: string): Promise<string> {
  const path = folderPath(given.replace(/^\/(?!workspace\b)/, ""));
  const file = await sources.find([path, `${path && `${path}/`}index.html`]);
  if (file && (isPage(file.path) || /\.[jt]sx?$/i.test(file.path))) return file.path;
  const problem = file ? "is not a page" : "does not exist";
  throw new Failure(
    "bad_app",
    `${path || "index.html"} ${problem}. A preview opens an HTML file, or a .tsx or .jsx file whose default export is a component.`,
  );
}

/** One page, for a frame. */
export async function buildPreview(
  sources: Sources,
  path: string,
  report: (entry: Entry) => void,
  signal: AbortSignal,
): Promise<App> {
  const app: App = { pages: {}, modules: {}, overrides: {}, commonJs: {}, files: {} };
  const { mentioned } = await addPage(app, sources, path, report, signal);
  let room = READY_BYTES;
  for (const { path, size } of mentioned) {
    if (size > room || isPage(path) || path in app.files) continue;
    room -= size;
    app.files[path] = await sources.url(path);
  }
  return app;
}

/** Every page and file that the entry leads to, and those that a preview was seen to use. */
export async function buildWhole(
  sources: Sources,
  entry: string,
  seen: Iterable<string>,
): Promise<App> {
  const app: App = { pages: {}, modules: {}, overrides: {}, commonJs: {}, files: {} };
  const { signal } = new AbortController();
  const wanted = new Set([entry, ...seen]);
  let bytes = 0;
  for (const path of wanted) {
    const file = await sources.find([path]);
    bytes += file?.size ?? 0;
    if (bytes > MAX_DOWNLOAD_BYTES) {
      throw new Failure(
        "bad_app",
        `With ${path}, the app's files pass ${formatSize(MAX_DOWNLOAD_BYTES)}, which is too much for one HTML file. Download the workspace instead.`,
      );
    }
    if (!file) continue;
    const found: ListedFile[][] = [];
    if (path === entry || isPage(path)) {
      const { mentioned, scripts, links } = await addPage(app, sources, path, () => {}, signal);
      const mentions = new Mentions(sources, path);
      found.push(mentioned, await mentions.pages(links));
      for (const { starts, start } of scripts)
        found.push(await mentions.folders(starts, start.path));
    } else if (path.endsWith(".json")) {
      const text = toText(await sources.bytes(path)) ?? "";
      found.push(await new Mentions(sources, entry).files([text]));
    }
    // A script may fetch a page as text.
    app.files[path] = await sources.url(path);
    for (const { path } of found.flat()) wanted.add(path);
  }
  return app;
}

async function addPage(
  app: App,
  sources: Sources,
  path: string,
  report: (entry: Entry) => void,
  signal: AbortSignal,
): Promise<{ mentioned: ListedFile[]; scripts: Script[]; links: string[] }> {
  const urls: App["modules"] = {};
  const resolver = new Resolver(sources, path, report);
  const linker: Linker = new Linker(sources, resolver, (...to) => modules.nameFor(...to), signal);
  const tailwind = new Tailwind(sources, resolver, linker, report);
  const assets = new Assets(sources, resolver, tailwind, path, report);
  const modules = new Modules(urls, linker, resolver, sources, assets, path, signal);
  const page = new Page(sources, assets, modules, tailwind, path);
  const html = await (isPage(path) ? page.build() : componentPage(sources, modules, path));
  app.pages[path] = (await tailwind.scripts(modules.scripts, html)) + html;
  if (modules.usesReact) await addReact(app, resolver, linker, path);
  if (tailwind.isUsed) app.tailwind ??= await tailwindUrl();
  await linker.write({ modules: urls, commonJs: app.commonJs });
  // Pages share their modules, but for those that depend on the page, such as a barrel.
  for (const [name, url] of Object.entries(urls)) {
    app.modules[name] ??= url;
    if (app.modules[name] !== url) app.overrides[path] = { ...app.overrides[path], [name]: url };
  }

  const mentions = new Mentions(sources, path);
  const mentioned = await Promise.all([
    mentions.files([...page.strings, ...modules.importedData]),
    ...modules.scripts.map(({ strings, start }) => mentions.files(strings, start.path)),
  ]);
  return { mentioned: mentioned.flat(), scripts: modules.scripts, links: page.strings };
}
