// Finds a package's files as a bundler for the browser does.
import paths from "path-browserify";
import picomatch from "picomatch";
import { exports, imports, type Package } from "resolve.exports";
import { Failure, messageOf } from "../../base/failure";
import { folderPrefix } from "../../workspace/paths";
import type { ListedFile } from "../../workspace/snapshot";
import { rootsOf, spellingsOf } from "../addresses";
import { Recent } from "./recent";
import { PACKAGE_FOLDER, type Sources } from "./sources";

/** How a file is asked for. */
export type Way = "import" | "require" | "style";

interface Owner {
  /** With its slash. */
  folder: string;
  manifest: Package & Record<string, unknown>;
}

/** What `"browser": { "fs": false }` leads to. */
const EMPTY: ListedFile = { path: "node_modules/.empty.js", hash: "", size: 0 };

const FIELDS = {
  import: ["browser", "module", "main"],
  require: ["browser", "main", "module"],
  style: ["style", "main"],
};

const manifests = new Recent<Owner["manifest"]>(5e6);

export const isInPackage = (path: string): boolean => /(^|\/)node_modules\//.test(path);

export const packageName = (specifier: string): string =>
  /^(@[^/]*\/)?[^/]*/.exec(specifier)?.[0] ?? "";

export class PackageFiles {
  readonly #owners = new Map<string, Promise<Owner | undefined>>();

  constructor(private readonly sources: Sources) {}

  /** Follows any specifier in the file `from`, but a workspace's own paths. */
  async resolve(specifier: string, from: string, way: Way): Promise<ListedFile | undefined> {
    const owner = await this.#ownerOf(from);
    let [wanted, base] = [specifier, folderPrefix(from)];
    if (owner && !specifier.startsWith(".")) {
      const other = specifier.startsWith("#")
        ? mapped(imports, owner, specifier, way)
        : replacements(owner).find(([name]) => name === specifier)?.[1];
      if (other === false) return EMPTY;
      if (other) [wanted, base] = [other, owner.folder];
    }
    const file = wanted.startsWith(".")
      ? await this.#fileOrFolder(paths.join(base, wanted), way)
      : await this.#inPackage(wanted, from, way);
    return file && this.#forBrowser(file, way);
  }

  /** The nearest copy of a package. */
  async find(name: string, from: string): Promise<Owner | undefined> {
    for (const root of rootsOf(from)) {
      const found = await this.#packageAt(`${root}node_modules/${name}/`);
      if (found) return found;
    }
  }

  /** Whether a relative import may be left out when none of its names is used. */
  async isPure(specifier: string, from: string): Promise<boolean> {
    const owner = specifier.startsWith(".") ? await this.#ownerOf(from) : undefined;
    const listed = owner?.manifest.sideEffects;
    if (!owner || !Array.isArray(listed)) return listed === false;
    const file = await this.resolve(specifier, from, "import");
    const patterns = listed.map((each) => String(each).replace(/^(?!.*\/)/, "**/"));
    return !!file && !picomatch(patterns)(file.path.slice(owner.folder.length));
  }

  async #inPackage(specifier: string, from: string, way: Way): Promise<ListedFile | undefined> {
    const name = packageName(specifier);
    const found = await this.find(name, from);
    if (!found) return undefined;
    const inner = `.${specifier.slice(name.length)}`;
    if (!found.manifest.exports) return this.#fileOrFolder(paths.join(found.folder, inner), way);
    const target = mapped(exports, found, inner, way);
    return target ? this.sources.find(spellings(paths.join(found.folder, target))) : undefined;
  }

  async #fileOrFolder(path: string, way: Way): Promise<ListedFile | undefined> {
    const folder = path.replace(/\/?$/, "/");
    const file = path === folder ? undefined : await this.sources.find([path, `${path}.js`]);
    if (file) return file;
    const { manifest } = (await this.#packageAt(folder)) ?? {};
    const mains = FIELDS[way].map((field) => manifest?.[field]);
    const starts = mains.flatMap((main) =>
      typeof main === "string" ? paths.join(folder, main) : [],
    );
    return this.sources.find([...starts, path].flatMap(spellings));
  }

  async #forBrowser(file: ListedFile, way: Way): Promise<ListedFile | undefined> {
    const owner = await this.#ownerOf(file.path);
    if (!owner) return file;
    const [, other] =
      replacements(owner).find(
        ([name]) =>
          /[./]/.test(name) && spellings(paths.join(owner.folder, name)).includes(file.path),
      ) ?? [];
    if (!other) return other === false ? EMPTY : file;
    const own = await this.#fileOrFolder(paths.join(owner.folder, other), way);
    return own ?? this.#inPackage(other, file.path, way);
  }

  /** In a package, a package.json further down only says which kind of module a folder has. */
  async #ownerOf(path: string): Promise<Owner | undefined> {
    const root = PACKAGE_FOLDER.exec(path)?.[0];
    if (root) return this.#packageAt(root);
    for (const folder of rootsOf(path)) {
      const found = await this.#packageAt(folder);
      if (found) return found;
    }
  }

  #packageAt(folder: string): Promise<Owner | undefined> {
    const found = this.#owners.get(folder) ?? this.#read(folder);
    this.#owners.set(folder, found);
    return found;
  }

  async #read(folder: string): Promise<Owner | undefined> {
    const file = await this.sources.find([`${folder}package.json`]);
    if (!file) return undefined;
    const parse = async () => ({ ...JSON.parse(await this.sources.text(file.path)) });
    const manifest = await manifests.get(file.hash, file.size, parse).catch((error: unknown) => {
      throw new Failure("bad_app", `${file.path} is not JSON: ${messageOf(error)}`);
    });
    return { folder, manifest };
  }
}

/** A package may ship its TypeScript beside what that compiles to. */
function spellings(given: string): string[] {
  const path = given.replace(/\/$/, "");
  return [path, `${path}.js`, `${path}.cjs`, `${path}/index.js`, ...spellingsOf(path).slice(1)];
}

function replacements({ manifest: { browser } }: Owner): [string, string | false][] {
  return Object.entries((typeof browser === "object" && browser) || {}).filter(
    (entry): entry is [string, string | false] => typeof entry[1] === "string" || !entry[1],
  );
}

function mapped(
  by: typeof imports | typeof exports,
  { manifest }: Owner,
  entry: string,
  way: Way,
): string | undefined {
  const conditions = ["development", way === "style" ? way : "module"];
  try {
    return by(manifest, entry, { browser: true, require: way === "require", conditions })?.[0];
  } catch {
    return undefined;
  }
}
