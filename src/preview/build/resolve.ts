import { locate, spellingsOf } from "../addresses";
import { PACKAGES } from "../app";
import { buildFailure, type Place, type Sources } from "./sources";

const AVAILABLE = `The only packages are ${PACKAGES.join(", ")}. Write the rest yourself, in workspace files.`;

/** The built-in package that a CDN's address names, if any. */
export function packageAt(url: string): string | undefined {
  const [, name, rest = ""] =
    /^(?:https?:)?\/\/[^/]+\/(?:npm\/|ajax\/libs\/)?(react|react-dom)([@/?].*)?$/.exec(url) ?? [];
  return name === "react-dom" && rest.includes("/client") ? "react-dom/client" : name;
}

export type Resolved = { package: string } | { path: string; search: string };

export async function resolveImport(
  sources: Sources,
  specifier: string,
  place: Place,
  page: string,
): Promise<Resolved> {
  const name = packageAt(specifier) ?? specifier;
  if ([...PACKAGES, "react/jsx-runtime"].includes(name)) return { package: name };

  const quoted = JSON.stringify(specifier);
  const reference = specifier.replace(/^@\//, "/src/");
  const target = locate(reference, page, place.path);
  if (target.type === "web") {
    throw buildFailure(place, `Cannot import ${quoted}: web requests are blocked. ${AVAILABLE}`);
  }
  if (target.type === "other" || !/^[./]/.test(reference)) {
    const isLocal = target.type === "file" && (await sources.find(spellingsOf(target.paths[0])));
    const advice = isLocal ? `For the file, write "./${specifier}".` : AVAILABLE;
    throw buildFailure(place, `There is no package ${quoted}. ${advice}`);
  }
  const file = await sources.find(target.paths.flatMap(spellingsOf));
  if (file) return { path: file.path, search: target.search };
  throw buildFailure(
    place,
    `Cannot import ${quoted}: ${target.paths[0]} does not exist. Create it, or correct the path.`,
  );
}
