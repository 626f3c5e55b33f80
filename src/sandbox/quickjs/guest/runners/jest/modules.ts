import type { ModuleMocker } from "jest-mock";
import type { JestPlan } from "../../../test-plan";
import { beside, readText } from "../files";
import { attempt, folderOf, isPackaged, type Kind, Loader, type Mock, resolve } from "../loader";
import { caller } from "../outcome";
import { now, settled } from "../work";

declare const require: (name: "node:path") => typeof import("node:path");

const IS_PATH = /^\.{0,2}(\/|$)/;

/** A loader with jest's rules for names and mocks, and the members of `jest` that steer it. */
export function createModules(plan: JestPlan, mocker: ModuleMocker) {
  const mapper = plan.mapper.map(([pattern, targets]) => ({ pattern: RegExp(pattern), targets }));
  /** By module. False is a wish for the real one. */
  const wishes = new Map<string, Mock | false>();
  const defaults = new Map<string, Mock>();
  let { automock } = plan;

  function find(specifier: string, from: string, kind: Kind): string | undefined {
    const kinds: Kind[] = plan.transpiles ? ["require", "import"] : [kind];
    for (const kind of kinds) {
      const id = attempt(() => resolve(specifier, from, kind));
      if (id) return id;
    }
    return undefined;
  }

  function locate(specifier: string, from: string, kind: Kind): string | undefined {
    const rule = mapper.find(({ pattern }) => pattern.test(specifier));
    const groups = rule?.pattern.exec(specifier) ?? [];
    const names = rule?.targets.map((to) => to.replace(/\$(\d+)/g, (_, at) => groups[at] ?? ""));
    const elsewhere = IS_PATH.test(specifier) ? [] : plan.modulePaths;
    for (const name of names ?? [specifier, ...elsewhere.map((path) => `${path}/${specifier}`)]) {
      const id = find(name, from, kind);
      if (id) return id;
    }
    if (!names) return undefined;
    throw new Error(`Could not locate module ${specifier} mapped as: ${names.join(", ")}.`);
  }

  const virtualId = (specifier: string, from: string) =>
    IS_PATH.test(specifier) ? require("node:path").resolve(folderOf(from), specifier) : specifier;

  function idOf(specifier: string, from: string, kind: Kind = "require"): string {
    const id = locate(specifier, from, kind);
    if (id) return id;
    const virtual = virtualId(specifier, from);
    // Resolving again gives the error.
    return wishes.has(virtual) || rootMock(specifier) ? virtual : resolve(specifier, from, kind);
  }

  function rootMock(specifier: string): string | undefined {
    if (IS_PATH.test(specifier)) return undefined;
    const name = specifier.replace(/^node:/, "");
    return plan.roots
      .map((root) => find(`${root}/__mocks__/${name}`, root, "require"))
      .find(Boolean);
  }

  function generate(id: string): unknown {
    const restore = loader.isolate();
    const wasAutomocking = automock;
    automock = false;
    try {
      const metadata = mocker.getMetadata(now(loader.actual(id, "require"), id).exports);
      if (!metadata) throw new Error(`Cannot make an automatic mock of ${id}.`);
      return mocker.generateFromMetadata(metadata);
    } finally {
      automock = wasAutomocking;
      restore();
    }
  }

  /** The file in `__mocks__`, or else an automatic mock. */
  function defaultMock(id: string, specifier: string): Mock {
    const mock: Mock =
      defaults.get(id) ??
      function* (chain) {
        const near = beside(id, "__mocks__");
        const file = rootMock(specifier) ?? (readText(near) === undefined ? undefined : near);
        return file ? yield* loader.actual(file, "require", chain) : { exports: generate(id) };
      };
    defaults.set(id, mock);
    return mock;
  }

  const loader: Loader = new Loader({
    transpiles: plan.transpiles,
    resolve: idOf,
    mockOf(id, specifier) {
      const wish = wishes.get(id);
      if (wish !== undefined || id.startsWith("node:")) return wish || undefined;
      const isSetup = [...plan.setupFiles, ...plan.earlySetupFiles, plan.file].includes(specifier);
      const isSpared = isSetup || plan.unmocked.some((pattern) => RegExp(pattern).test(id));
      const isPackage = isPackaged(id) || id === specifier;
      const applies = (automock && !isSpared) || (isPackage && rootMock(specifier));
      return applies ? defaultMock(id, specifier) : undefined;
    },
  });

  const from = () => caller()?.file ?? plan.file;

  const mockWith =
    (isEs: boolean) =>
    (specifier: string, factory?: () => unknown, options?: { virtual?: boolean }) => {
      const id = options?.virtual
        ? (locate(specifier, from(), "require") ?? virtualId(specifier, from()))
        : idOf(specifier, from(), isEs ? "import" : "require");
      const made: Mock = function* () {
        return { exports: isEs ? yield* settled(factory?.()) : factory?.(), isEs };
      };
      wishes.set(id, factory ? made : defaultMock(id, specifier));
    };
  const mock = mockWith(false);
  const unmock = (specifier: string) => void wishes.set(idOf(specifier, from()), false);
  const setAutomock = (isOn: boolean) => () => {
    automock = isOn;
  };

  const commands = {
    mock,
    doMock: mock,
    unstable_mockModule: mockWith(true),
    setMock: (specifier: string, exports: unknown) => mock(specifier, () => exports),
    unmock,
    dontMock: unmock,
    deepUnmock: unmock,
    unstable_unmockModule: unmock,
    enableAutomock: setAutomock(true),
    autoMockOn: setAutomock(true),
    disableAutomock: setAutomock(false),
    autoMockOff: setAutomock(false),
    resetModules: () => void loader.isolate(),
    isolateModules(act: () => void): void {
      const restore = loader.isolate();
      try {
        act();
      } finally {
        restore();
      }
    },
    async isolateModulesAsync(act: () => Promise<void>): Promise<void> {
      const restore = loader.isolate();
      await (async () => act())().finally(restore);
    },
  };
  const createMockFromModule = (specifier: string) => generate(idOf(specifier, from()));
  const queries = {
    createMockFromModule,
    genMockFromModule: createMockFromModule,
    requireActual: (specifier: string) =>
      now(loader.actual(idOf(specifier, from()), "require"), specifier).exports,
    requireMock(specifier: string): unknown {
      const id = idOf(specifier, from());
      return now(loader.mocked(id, wishes.get(id) || defaultMock(id, specifier)), id).exports;
    },
  };
  return { loader, commands, queries };
}
