// What package.json, a registry and a lock file each say about a package.
import * as z from "zod";
import { Failure, messageOf } from "../../base/failure";

const optional = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const texts = optional(z.record(z.string(), z.string()));
const list = optional(z.union([z.array(z.string()), z.string().transform((one) => [one])]));

/** Old packages say odd things, which npm passes over. */
export const manifestSchema = z.object({
  name: optional(z.string()),
  version: optional(z.string()),
  bundleDependencies: list,
  cpu: list,
  deprecated: optional(z.string()),
  hasInstallScript: optional(z.boolean()),
  license: optional(z.string()),
  os: list,
  dependencies: texts,
  bin: optional(z.union([z.string(), z.record(z.string(), z.string())])),
  engines: texts,
  optionalDependencies: texts,
  peerDependencies: texts,
  peerDependenciesMeta: optional(
    z.record(z.string(), z.object({ optional: z.boolean().optional() })),
  ),
});

export type Manifest = z.output<typeof manifestSchema>;

export const SECTIONS = [
  "peerDependencies",
  "dependencies",
  "optionalDependencies",
  "devDependencies",
] as const;
export type Section = (typeof SECTIONS)[number];

/** That one package needs another. */
export interface Need {
  name: string;
  spec: string;
  isDev: boolean;
  isOptional: boolean;
  isPeer: boolean;
}

/** If a name is in two sections, the later one counts. */
export function needsOf(
  manifest: Manifest & Partial<Record<Section, Record<string, string>>>,
  isProject: boolean,
): Need[] {
  const needs = new Map<string, Need>();
  for (const section of SECTIONS) {
    const [isDev, isPeer] = [section === "devDependencies", section === "peerDependencies"];
    if (isDev && !isProject) continue;
    for (const [name, spec] of Object.entries(manifest[section] ?? {})) {
      const isOptional = isPeer
        ? manifest.peerDependenciesMeta?.[name]?.optional === true
        : section === "optionalDependencies";
      needs.set(name, { name, spec, isDev, isOptional, isPeer });
    }
  }
  if (!isProject) for (const name of manifest.bundleDependencies ?? []) needs.delete(name);
  return [...needs.values()].sort((a, b) => a.name.localeCompare(b.name, "en"));
}

/** The sandbox calls itself Linux, and has no processor to run a binary on. */
export function isForOneMachine({ os = [], cpu = [] }: Manifest): boolean {
  const only = (names: string[]): string[] => names.filter((name) => !/^(!|any$)/.test(name));
  return (
    only(cpu).length > 0 || os.includes("!linux") || (only(os).length > 0 && !os.includes("linux"))
  );
}

export function programsOf({ name = "", bin = {} }: Manifest): Record<string, string> {
  const entries = Object.entries(typeof bin === "string" ? { [name]: bin } : bin)
    .map(([program, path]) => [program.replace(/.*[/\\]/, ""), path.replace(/^\.\//, "")] as const)
    .filter(([program, path]) => /\w/.test(program) && !path.split(/[/\\]/).includes(".."));
  return Object.fromEntries(entries);
}

export function parseFile<Schema extends z.ZodType>(
  name: string,
  text: string,
  schema: Schema,
): z.output<Schema> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Failure("bad_manifest", `${name} is not valid JSON: ${messageOf(error)}`);
  }
  return checked(name, value, schema);
}

export function checked<Schema extends z.ZodType>(
  name: string,
  value: unknown,
  schema: Schema,
): z.output<Schema> {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  const { path = [], message } = error.issues[0] ?? {};
  throw new Failure(
    "bad_manifest",
    `${name} is not as npm writes it. ${path.join(".")}: ${message}`,
  );
}

/** Keeps the indentation and the line ends of the file as it was. */
export function formatLike(original: string, value: unknown): string {
  const indent = /^\s*\{\r?\n([ \t]+)/.exec(original)?.[1] ?? "  ";
  const text = `${JSON.stringify(value, null, indent)}\n`;
  return original.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}
