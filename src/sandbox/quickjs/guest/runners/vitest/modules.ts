import { mockObject } from "@vitest/mocker";
import { createMockInstance } from "@vitest/spy";
import type { VitestPlan } from "../../../test-plan";
import { imported, type Loaded } from "../exports";
import { beside, readText } from "../files";
import { attempt, folderOf, isPackaged, type Kind, Loader, type Mock, resolve } from "../loader";
import { caller, nextTurn } from "../outcome";
import { later, settled } from "../work";

declare const require: (name: "node:path") => typeof import("node:path");

type Factory = (importOriginal: () => Promise<unknown>) => unknown;
type Wish = Factory | { spy?: boolean };

const STYLES = /\.(css|less|s[ac]ss|styl)(\?inline)?$/;
const ASSET =
  /\.(a?png|jpe?g|gif|svg|ico|webp|avif|mp[34]|webm|ogg|wav|woff2?|[ot]tf|pdf|txt)$|\?url$/;

export function automock(value: object, wish?: { spy?: boolean }): Record<string, unknown> {
  const globalConstructors = { Object, Function, RegExp, Array, Map };
  const type = wish?.spy ? "autospy" : "automock";
  return mockObject({ type, globalConstructors, createMockInstance }, value);
}

/** Reading a name that the factory left out is a mistake, which vitest reports. */
function strictly(exports: unknown, specifier: string): object {
  if (typeof exports !== "object" || exports === null)
    throw new TypeError(`The factory of vi.mock("${specifier}") must return an object.`);
  return new Proxy(exports, {
    get(_, name) {
      if (name in exports || typeof name === "symbol" || name === "then")
        return Reflect.get(exports, name);
      throw new Error(`No "${name}" export is defined on the "${specifier}" mock.`);
    },
  });
}

/** A loader with Vite's rules for names and assets, and the members of `vi` that steer it. */
export function createModules(plan: VitestPlan, env: object) {
  const wishes = new Map<string, Mock>();

  function aliased(specifier: string): string {
    for (const [find, replacement] of plan.aliases) {
      if (typeof find !== "string" && RegExp(...find).test(specifier))
        return specifier.replace(RegExp(...find), replacement);
      if (typeof find === "string" && `${specifier}/`.startsWith(find.replace(/\/?$/, "/")))
        return replacement + specifier.slice(find.length);
    }
    return specifier;
  }

  /** A module that does not exist can still be mocked. */
  const virtualId = (specifier: string, from: string) =>
    specifier.startsWith(".") ? require("node:path").resolve(folderOf(from), specifier) : specifier;

  function idOf(given: string, from: string, kind: Kind): string {
    if (kind === "require") return resolve(given, from, kind);
    const [specifier = "", query = ""] = aliased(given).split(/(?=\?)/);
    const inRoot = () => resolve(plan.root + specifier, from, kind);
    const id =
      attempt(() => resolve(specifier, from, kind)) ??
      (specifier.startsWith("/") ? attempt(inRoot) : undefined);
    if (id) return /^\?(raw|url|inline)$/.test(query) ? id + query : id;
    const virtual = virtualId(given, from);
    return wishes.has(virtual) ? virtual : resolve(specifier, from, kind);
  }

  function asset(id: string): Loaded | undefined {
    const value = (exports: unknown) => ({ exports: { default: exports }, isEs: true });
    if (id.endsWith("?raw")) return value(readText(id.slice(0, -"?raw".length)));
    if (ASSET.test(id)) return value(id.replace(plan.root, "").replace(/\?url$/, ""));
    if (!STYLES.test(id)) return undefined;
    const classes = new Proxy({}, { get: (_, name) => `_${String(name)}_` });
    return value(id.includes(".module.") ? classes : "");
  }

  const loader = new Loader({
    transpiles: true,
    meta: { env },
    resolve: idOf,
    asset,
    mockOf: (id, _, kind) => (kind === "import" ? wishes.get(id) : undefined),
  });

  const from = () => caller()?.file ?? plan.file;
  const mockId = (specifier: string, importer = from()) =>
    attempt(() => idOf(specifier, importer, "import")) ?? virtualId(specifier, importer);
  const namespace = (module: Loaded) => Object(imported(module, "*", true));
  const original = async (id: string) => namespace(await later(loader.actual(id, "import")));

  function mockOf(id: string, specifier: string, wish?: Wish): Mock {
    return function* (chain) {
      if (typeof wish === "function") {
        const exports = yield* settled(wish(() => original(id)));
        return { exports: strictly(exports, specifier), isEs: true };
      }
      const isOwn = id.startsWith("/") && !isPackaged(id);
      const name = `${plan.root}/__mocks__/${specifier.replace(/^node:/, "")}`;
      const file = attempt(() => resolve(isOwn ? beside(id, "__mocks__") : name, id, "import"));
      if (file && !wish?.spy) return yield* loader.actual(file, "import", chain);
      const exports = { ...namespace(yield* loader.actual(id, "import", chain)) };
      return { exports: automock(exports, wish), isEs: true };
    };
  }

  function mock(specifier: string, wish?: Wish): void {
    const id = mockId(specifier);
    wishes.set(id, mockOf(id, specifier, wish));
  }
  const unmock = (specifier: string) => void wishes.delete(mockId(specifier));

  const commands = {
    mock,
    doMock: mock,
    unmock,
    doUnmock: unmock,
    importActual: (specifier: string) => original(idOf(specifier, from(), "import")),
    async importMock(specifier: string): Promise<unknown> {
      const id = mockId(specifier);
      return namespace(await later(loader.mocked(id, wishes.get(id) ?? mockOf(id, specifier))));
    },
    resetModules(): void {
      for (const id of Object.keys(loader.modules)) if (!isPackaged(id)) delete loader.modules[id];
    },
    async dynamicImportSettled(): Promise<void> {
      do {
        await Promise.allSettled(loader.pending);
        await nextTurn();
      } while (loader.pending.size > 0);
    },
  };
  return { loader, commands };
}
