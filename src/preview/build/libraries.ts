// React and Tailwind, which a page has with nothing installed.
import { loadFailure } from "../../base/failure";
import { type App, REACT, SUPPORT } from "../app";
import { scriptUrl } from "../data-url";
import type { Linker } from "./linker";
import type { Resolver } from "./resolve";
import { buildFailure } from "./sources";

async function urlOf(name: string, loading: Promise<{ default: string }>): Promise<string> {
  const { default: source } = await loading.catch((cause: unknown) => {
    throw loadFailure(cause);
  });
  return scriptUrl(`${source}\n//# sourceURL=${name}`);
}

export const tailwindUrl = (): Promise<string> =>
  urlOf("tailwind", import("../guest/tailwind.ts?preview"));

/** The project's own needs both packages, whose versions must match. A peer often brings only one. */
export async function addReact(
  app: App,
  { packages }: Resolver,
  linker: Linker,
  page: string,
): Promise<void> {
  if (!(await packages.find("react", page)) || !(await packages.find("react-dom", page))) {
    app.react ??= await urlOf("react", import("../guest/react.ts?preview"));
    return;
  }
  const place = { path: page, line: 1 };
  for (const name of REACT) {
    const file = await packages.resolve(name, page, "require");
    if (!file) continue;
    const own = await linker.add(file, { kind: "require", names: [] }, place);
    if (!own.isCommonJs)
      throw buildFailure(place, `${file.path} is not CommonJS, as React is. Install React itself.`);
    app.commonJs[name] =
      `${SUPPORT}.define("${name}", { own: ${JSON.stringify(own.name)} }, (_, require, module) => { module.exports = require("own"); });`;
  }
}
