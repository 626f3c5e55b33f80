// Vite's `build.license` sees neither workers nor the bundles that are imported as text.
import { readdirSync, readFileSync } from "node:fs";
import type { Plugin } from "vite";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

const PACKAGE_FOLDER = /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;

/** What a package's own files do not tell. */
const NOTICES: Record<string, string> = {
  "@e965/xlsx": "Fumehood changes this code when it builds, to mend how some cells are read.",
  "@embedpdf/pdfium":
    "Its wasm holds PDFium with the libraries that PDFium includes, such as FreeType, OpenJPEG, libjpeg-turbo, Little CMS, libpng and zlib. Their terms are in https://pdfium.googlesource.com/pdfium/+/main/third_party/. Portions are copyright The FreeType Project (www.freetype.org), and based in part on the work of the Independent JPEG Group.",
  "@mermaid-js/tiny":
    "It is one file, which also holds Mermaid's dependencies, among them D3 (ISC), DOMPurify (Apache-2.0 or MPL-2.0), Chevrotain (Apache-2.0), and dagre-d3-es, Day.js, js-yaml, Langium, Lodash, Marked, Rough.js and Stylis (MIT). See https://github.com/mermaid-js/mermaid.",
  pyodide:
    "Its files are served unchanged. Their source and terms are at https://github.com/pyodide/pyodide and https://mozilla.org/MPL/2.0/. They hold CPython, copyright the Python Software Foundation, with the libraries that it includes, under the terms in https://docs.python.org/3.14/license.html.",
  "jq-wasm":
    "Its wasm holds jq, by Stephen Dolan and others, under the terms in https://github.com/jqlang/jq/blob/master/COPYING, and Oniguruma, by K. Kosako, under those in https://github.com/kkos/oniguruma/blob/master/COPYING.",
};

/** For packages that name the MIT licence and do not include it. Others are credited to their author. */
const COPYRIGHTS: Record<string, string> = {
  "@ironcalc/wasm":
    "Copyright (c) 2023 EqualTo GmbH, 2023 Nicolás Hatcher\nCopyright 2023 - Present IronCalc contributors\nCopyright 2026 - Present IronCalc GmbH",
  "onnxruntime-web": "Copyright (c) Microsoft Corporation",
};
const MIT_TERMS = readFileSync(new URL("../LICENSE", import.meta.url), "utf8")
  .replace(/^.*?(?=Permission is hereby)/s, "")
  .trim();
const APACHE_TERMS = readFileSync(
  new URL("../node_modules/@e965/xlsx/LICENSE", import.meta.url),
  "utf8",
)
  .replace(/(?<=END OF TERMS AND CONDITIONS).*/s, "")
  .trim();

const folders = new Set<string>();

/** For every bundle that ends up in the library. */
export const notePackages = {
  name: "note-packages",
  renderChunk(_code: string, { moduleIds }: { moduleIds: string[] }) {
    for (const id of moduleIds) {
      const folder = PACKAGE_FOLDER.exec(id.replaceAll("\\", "/"))?.[0];
      if (folder) folders.add(folder);
    }
  },
};

/** Writes LICENSES.md, with the terms of each package that was noted. */
export function licenses(): Plugin {
  return {
    ...notePackages,
    name: "licenses",
    generateBundle() {
      const sections = [...new Set([...folders].map(section))].sort();
      const source = ["# Licences of the bundled packages", ...sections].join("\n\n");
      this.emitFile({ type: "asset", fileName: "LICENSES.md", source });
    },
  };
}

function manifest(folder: string): Manifest {
  return JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
}

function section(folder: string): string {
  const { name, version, license = "see below", author } = manifest(folder);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((file) => readFileSync(`${folder}/${file.name}`, "utf8").trim());
  const none = `The package has no file with its terms. See https://www.npmjs.com/package/${name}.`;
  const holder = (typeof author === "object" ? author.name : author) || `the authors of ${name}`;
  const mit = `${COPYRIGHTS[name] ?? `Copyright (c) ${holder}`}\n\n${MIT_TERMS}`;
  const standard = /^MIT\b/.test(license) ? mit : license === "Apache-2.0" ? APACHE_TERMS : none;
  if (texts.length === 0) texts.push(standard);
  return [`## ${name} ${version} (${license})`, ...texts, ...[NOTICES[name] ?? []].flat()].join(
    "\n\n",
  );
}
