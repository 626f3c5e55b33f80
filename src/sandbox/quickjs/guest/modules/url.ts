import { resolve } from "node:path";
import legacy from "unenv/node/url";

function pathToFileURL(path: string): URL {
  const absolute = resolve(path).replace(/(?<!\/)$/, path.endsWith("/") ? "/" : "");
  return new URL(`file://${absolute.replace(/[%?#\\\s]/g, encodeURIComponent)}`);
}

// The package's own `parse` and `resolve` print a warning, which Node 22 does not.
function parse(text: string, parseQuery?: boolean, slashesDenoteHost?: boolean) {
  return new legacy.Url().parse(text, parseQuery, slashesDenoteHost);
}

const resolveUrl = (from: string, to: string) =>
  parse(from, false, true)
    .resolveObject(parse(to, false, true))
    .format();

export default { ...legacy, parse, resolve: resolveUrl, pathToFileURL };
