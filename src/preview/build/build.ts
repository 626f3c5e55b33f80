import { Failure, loadFailure } from "../../base/failure";
import { formatSize, MEGABYTE, toText } from "../../workspace/files";
import { folderPath } from "../../workspace/paths";
import type { ListedFile } from "../../workspace/snapshot";
import { isPage } from "../addresses";
import type { App } from "../app";
import { scriptUrl } from "../data-url";
import type { Entry } from "../messages";
import { Assets } from "./assets";
import { componentPage } from "./component-page";
import { Mentions } from "./mentions";
import { Modules } from "./modules";
import { Page } from "./page";
import type { Script } from "./script";
import type { Sources } from "./sources";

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
  const app: App = { pages: {}, modules: {}, files: {} };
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
  const app: App = { pages: {}, modules: {}, files: {} };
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
      const text = toText(await sources.files.read(path)) ?? "";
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
  const assets = new Assets(sources, path, report);
  const modules = new Modules(sources, assets, path, signal);
  const page = new Page(sources, assets, modules, path);
  app.pages[path] = await (isPage(path) ? page.build() : componentPage(sources, modules, path));
  Object.assign(app.modules, modules.urls);
  if (modules.usesReact) app.react ??= await reactUrl();

  const mentions = new Mentions(sources, path);
  const mentioned = await Promise.all([
    mentions.files([...page.strings, ...modules.importedData]),
    ...modules.scripts.map(({ strings, start }) => mentions.files(strings, start.path)),
  ]);
  return { mentioned: mentioned.flat(), scripts: modules.scripts, links: page.strings };
}

async function reactUrl(): Promise<string> {
  const { default: source } = await import("../guest/react.ts?preview").catch((cause: unknown) => {
    throw loadFailure(cause);
  });
  return scriptUrl(`${source}\n//# sourceURL=react`);
}
