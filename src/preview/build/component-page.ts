import { SUPPORT } from "../app";
import { scriptUrl } from "../data-url";
import type { Modules } from "./modules";
import type { Sources } from "./sources";

/** A page for a script that has none. It shows the default export, unless the script renders. */
export async function componentPage(
  sources: Sources,
  modules: Modules,
  path: string,
): Promise<string> {
  const text = await sources.text(path);
  const name = JSON.stringify(await modules.add(path, { path, line: 1 }));
  modules.usesReact = true;
  const code = `import * as entry from ${name}; ${SUPPORT}.mount(entry, ${JSON.stringify(path)});`;
  const asked = /\bcreateRoot\(/.test(text) && /(?:ById\(["']|Selector\(["']#)([\w-]+)/.exec(text);
  const other = asked && asked[1] !== "root" ? `<div id="${asked[1]}"></div>` : "";
  return `<meta name="viewport" content="width=device-width, initial-scale=1"><title>App</title><body><div id="root"></div>${other}<script type="module" src="${await scriptUrl(code)}"></script>`;
}
