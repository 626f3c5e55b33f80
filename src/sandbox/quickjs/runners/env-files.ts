// The variables that Vite takes from a project's .env files.
import path from "path-browserify";
import type { Project } from "./project";
import type { Settings, Values } from "./settings";

const LINE =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*(?:=|: )[ \t]*(?:(["'`])((?:\\\2|(?!\2)[\s\S])*)\2|([^#\r\n]*))/gm;

/** Only those with Vite's prefix, and only where the shell has no variable of that name. */
export function envFromFiles(
  project: Project,
  settings: Settings,
  { envDir = ".", envPrefix = "VITE_" }: Values,
  [root, mode]: [root: string, mode: string],
): Record<string, string> {
  const names = envDir === false ? [] : ["", ".local", `.${mode}`, `.${mode}.local`];
  const found = new Map<string, string>();
  for (const file of names.map((name) => path.resolve(root, `${envDir}`, `.env${name}`)))
    for (const [, name = "", quote, quoted, bare = ""] of project.text(file).matchAll(LINE)) {
      const isWanted = [envPrefix].flat().some((prefix) => name.startsWith(`${prefix}`));
      if (!isWanted || name in project.call.env) continue;
      const value = quoted ?? bare.trim();
      found.set(name, quote === '"' ? value.replaceAll("\\n", "\n") : value);
    }
  for (const [name, value] of found)
    if (/\$[{\w]/.test(value))
      settings.refuse(`the $ in ${name} of a .env file`, "Write the value out.");
  return Object.fromEntries(found);
}
