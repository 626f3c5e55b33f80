// The built-in Tailwind. It compiles the page's sheets, and adds each class as it appears.
import { type Config, compile } from "tailwindcss";
import index from "tailwindcss/index.css";
import preflight from "tailwindcss/preflight.css";
import theme from "tailwindcss/theme.css";
import { PAGE_CONFIG, SOURCE_PREFIX, SUPPORT, type TailwindInput, tailwindMark } from "../app";
import { asOld, isNotHonoured, NOT_HONOURED, OLD_SHEETS } from "./tailwind-3";
import { withLayerUtilities } from "./tailwind-3-layers";

type Sheet = TailwindInput["sheets"][number] & {
  build?(candidates: string[]): string;
  built?: string;
};

const OWN: Record<string, string> = {
  index,
  preflight,
  theme,
  utilities: "@tailwind utilities;",
  ...OLD_SHEETS,
};

const support = Reflect.get(window, SUPPORT);

let pageConfig: object = {};
let onConfig: (() => void) | undefined;

// A page configures the CDN's script by setting this.
const tailwind = {
  get config() {
    return pageConfig;
  },
  set config(config) {
    pageConfig = config;
    onConfig?.();
  },
};
Object.assign(window, { tailwind });

function report(kind: string, text: string, { path, line }: Sheet): void {
  support.report(kind, text, `${SOURCE_PREFIX}${encodeURIComponent(path)}:${line}`);
}

/** Every class in the page is found, so the lists of where to look are not needed. */
function checked({ content, safelist, ...config }: Record<string, unknown>, sheet: Sheet): Config {
  for (const name of NOT_HONOURED.filter((name) => config[name])) {
    report(
      "warning",
      `Tailwind's setting ${name} is not honoured: a preview has version 4.`,
      sheet,
    );
    delete config[name];
  }
  return config;
}

function start(input: TailwindInput, modules: Record<string, object>): void {
  const sheets: Sheet[] = input.sheets;
  const candidates = new Set(input.candidates);
  const shown = new Map<Element, { sheet: Sheet; css?: string }>();
  const main = sheets[input.old ?? -1];
  const adapted = (css: string): string => (main ? withLayerUtilities(css) : css);

  /** A sheet may apply what the page has yet to configure. */
  const isEarly = (): boolean =>
    document.readyState === "loading" && main?.css.includes(`"${PAGE_CONFIG}"`) === true;

  async function loadStylesheet(key: string) {
    const own = /^tailwindcss(?:\/(\w+)(?:\.css)?)?$/.exec(key);
    const content = own ? OWN[own[1] ?? "index"] : key === "main" ? main?.css : input.imported[key];
    if (content === undefined) throw new Error(`There is no style sheet "${key}".`);
    return { path: key, base: "", content: adapted(content) };
  }

  async function prepare(sheet: Sheet): Promise<void> {
    async function loadModule(key: string, _: string, kind: string) {
      const given = modules[key] ?? pageConfig;
      return {
        path: key,
        base: "",
        module: kind === "config" ? checked({ ...given }, sheet) : given,
      };
    }
    // In version 3, any sheet may apply the project's classes.
    const css = main && sheet !== main ? `@reference "main"; ${sheet.css}` : sheet.css;
    try {
      sheet.build = (await compile(adapted(css), { loadStylesheet, loadModule })).build;
      build(sheet, [...candidates]);
      update();
    } catch (error) {
      if (isEarly()) return;
      report("unloaded", `Tailwind: ${error instanceof Error ? error.message : error}`, sheet);
    }
  }

  function build(sheet: Sheet, fresh: string[]): void {
    const css = sheet.build?.(fresh);
    sheet.built = css && main ? asOld(css) : css;
  }

  function notice(element: Element, fresh: string[]): void {
    for (const name of element.classList) {
      if (main && isNotHonoured(name))
        report(
          "warning",
          `Tailwind's ${name} is not honoured. Write the colour as red-500/50.`,
          main,
        );
      if (!candidates.has(name)) fresh.push(name);
      candidates.add(name);
    }
    if (element.localName !== "style") return;
    const sheet = sheets.find((_, index) => element.textContent === tailwindMark(index));
    if (sheet) shown.set(element, { sheet });
  }

  function update(changes = observer.takeRecords()): void {
    const fresh: string[] = [];
    for (const { target, addedNodes } of changes) {
      if (target instanceof Element) notice(target, fresh);
      for (const node of addedNodes) if (node instanceof Element) noticeAll(node, fresh);
    }
    if (fresh.length > 0) for (const sheet of sheets) build(sheet, fresh);
    for (const [element, now] of shown) {
      if (now.sheet.built === undefined || now.css === now.sheet.built) continue;
      now.css = now.sheet.built;
      element.textContent = now.css;
    }
  }

  function noticeAll(root: Element, fresh: string[]): void {
    for (const element of [root, ...root.querySelectorAll("[class], style")])
      notice(element, fresh);
  }

  const observer = new MutationObserver((changes) => update(changes));
  observer.observe(document, { subtree: true, childList: true, attributeFilter: ["class"] });
  noticeAll(document.documentElement, []);
  support.updateTailwind = () => update();
  const prepareAll = (): void => void Promise.all(sheets.map(prepare));
  onConfig = prepareAll;
  if (isEarly()) addEventListener("DOMContentLoaded", prepareAll);
  prepareAll();
}

support.startTailwind = start;
