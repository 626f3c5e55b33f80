// What compiled modules call on.
import { addressOf, locate, spellingsOf } from "../addresses";
import { moduleName, SUPPORT } from "../app";
import { launch } from "./owner";
import { awaited } from "./settle";

export const env = {
  MODE: "development",
  NODE_ENV: "development",
  DEV: true,
  PROD: false,
  BASE_URL: "/",
};

export const meta = (path: string): object => ({ url: addressOf(path), env });

export const importFrom =
  (path: string) =>
  async (specifier: unknown): Promise<unknown> => {
    const target = locate(String(specifier), launch.page, path);
    if (target.type === "other") return import(String(specifier));
    const name = (target.type === "file" ? target.paths : [])
      .flatMap(spellingsOf)
      .map(moduleName)
      .find((name) => Object.hasOwn(launch.app.modules, name));
    if (name) return awaited(String(specifier), import(name));
    throw new Error(
      `Cannot import "${specifier}". It must be a workspace file, and a computed path must start with its folder, such as "./pages/" + name.`,
    );
  };

export function addStyle(css: string): void {
  document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
  // The module that imports it may measure the page before any observer is called.
  Reflect.get(window, SUPPORT).updateTailwind?.();
}
