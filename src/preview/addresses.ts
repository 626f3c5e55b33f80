import { folderPrefix } from "../workspace/paths";

/** Where a page believes it is. The name is reserved, and is never requested. */
const ORIGIN = "https://workspace.invalid";

/** A valid address that holds nothing. */
export const NOTHING = "data:,";

export const addressOf = (path: string): string =>
  `${ORIGIN}/${path.split("/").map(encodeURIComponent).join("/")}`;

export const isPage = (path: string): boolean => /\.html?$/i.test(path);

export type Target =
  /** Such as a data URL, or a place in the page. */
  | { type: "other" }
  | { type: "web"; url: string }
  /** The file is the first of `paths` that exists. */
  | { type: "file"; paths: [string, ...string[]]; search: string; hash: string };

/** What a reference in the file `from` means, while `page` is shown. */
export function locate(reference: string, page: string, from = page): Target {
  const text = reference.trim();
  const url = /^(#|$)/.test(text) ? null : URL.parse(text, addressOf(from));
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) return { type: "other" };
  if (url.origin !== ORIGIN) return { type: "web", url: url.href };

  const { search, hash } = url;
  const path = unescaped(url.pathname.slice(1));
  // A project may be in any folder above its page, and Vite serves `public/` from its root.
  const roots = rootsOf(page);
  const served = (rest: string): string[] =>
    roots.flatMap((root) => [root + rest, `${root}public/${rest}`]);
  const [first = path, ...others] = text.startsWith("/")
    ? served(path)
    : from === page && path.startsWith(folderPrefix(page))
      ? served(path.slice(folderPrefix(page).length))
      : [path];
  return { type: "file", paths: [first, ...others], search, hash };
}

/** The nearest first. */
export function rootsOf(page: string): string[] {
  return [...page.matchAll(/^|\//g)]
    .map(({ 0: slash, index }) => page.slice(0, index + slash.length))
    .reverse();
}

/** A lone `%` is part of the name. */
function unescaped(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

const ENDINGS = [".tsx", ".ts", ".jsx", ".js", ".mjs", ".json"];

/** What an import of `path` may mean. TypeScript names its files by what they compile to. */
export const spellingsOf = (path: string): string[] => [
  path,
  ...ENDINGS.map((ending) => path + ending),
  ...ENDINGS.map((ending) => `${path.replace(/\/$/, "")}/index${ending}`),
  ...(/\.jsx?$/.test(path) ? [".ts", ".tsx", ".jsx"].map((to) => path.replace(/\.jsx?$/, to)) : []),
];

/** The pages that a link to one of `paths` may mean. */
export const pagesAt = (paths: string[]): string[] =>
  paths.flatMap((path) =>
    /(^|\/)$/.test(path) ? `${path}index.html` : [path, `${path}.html`, `${path}/index.html`],
  );

/** Comments and strings are matched too, so that what is inside them is passed over. */
const CSS_REFERENCE =
  /\/\*.*?(?:\*\/|$)|(@import\s*)?\burl\(\s*(?:"([^"]*)"|'([^']*)'|([^)"'\s]*))\s*\)|(@import\s*)(?:"([^"]*)"|'([^']*)')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/gis;

/** Gives each `url()` and `@import` the address that `change` returns, if it returns one. */
export async function replaceCssReferences(
  css: string,
  change: (reference: string, isImport: boolean, index: number) => Promise<string | undefined>,
): Promise<string> {
  let result = "";
  let end = 0;
  for (const match of css.matchAll(CSS_REFERENCE)) {
    const keyword = match[1] ?? match[5] ?? "";
    const reference = match[2] ?? match[3] ?? match[4] ?? match[6] ?? match[7];
    const url = reference && (await change(reference, keyword !== "", match.index));
    if (!url) continue;
    result += `${css.slice(end, match.index)}${keyword && "@import "}url("${url}")`;
    end = match.index + match[0].length;
  }
  return result + css.slice(end);
}

/** The attributes that name a file to show, by tag. */
export const FILE_ATTRIBUTES: Record<string, string[]> = {
  img: ["src"],
  source: ["src"],
  video: ["src", "poster"],
  audio: ["src"],
  track: ["src"],
  input: ["src"],
  image: ["href", "xlink:href"],
  link: ["href"],
  script: ["src"],
};
