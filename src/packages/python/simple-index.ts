// A project's page in a simple index, as JSON (PEP 691) or HTML (PEP 503).
import * as z from "zod";
import { Failure } from "../../base/failure";

export const ACCEPT = "application/vnd.pypi.simple.v1+json, text/html; q=0.1";

export interface Link {
  file: string;
  url: string;
  hash?: string;
  requiresPython?: string;
  isYanked: boolean;
  /** Present if the wheel's METADATA is served beside it (PEP 658). */
  metadata?: { hash?: string };
}

const hashes = z.object({ sha256: z.string().optional() });
const metadata = z.union([z.boolean(), hashes]).nullish();
const pageSchema = z.object({
  files: z.array(
    z.object({
      filename: z.string(),
      url: z.string(),
      hashes: hashes.nullish(),
      "requires-python": z.string().nullish(),
      yanked: z.union([z.boolean(), z.string()]).nullish(),
      "core-metadata": metadata,
      "dist-info-metadata": metadata,
    }),
  ),
});

export function readPage(bytes: Uint8Array, address: string): Link[] {
  const text = new TextDecoder().decode(bytes);
  const links = /^\s*[{[]/.test(text) ? fromJson(text, address) : fromHtml(text);
  return links.flatMap((link) => {
    if (!link.file || !URL.canParse(link.url, address)) return [];
    const { protocol, origin, pathname, search } = new URL(link.url, address);
    if (!/^https?:$/.test(protocol)) return [];
    return { ...link, url: origin + pathname + search, hash: link.hash?.toLowerCase() };
  });
}

function fromJson(text: string, address: string): Link[] {
  let page: z.output<typeof pageSchema>;
  try {
    page = pageSchema.parse(JSON.parse(text));
  } catch (cause) {
    throw new Failure("registry", `${address} is not a page of a simple index.`, { cause });
  }
  return page.files.map((each) => {
    const served = each["core-metadata"] ?? each["dist-info-metadata"];
    return {
      file: each.filename,
      url: each.url,
      hash: each.hashes?.sha256,
      requiresPython: each["requires-python"] ?? undefined,
      isYanked: Boolean(each.yanked),
      metadata: served ? { hash: served === true ? undefined : served.sha256 } : undefined,
    };
  });
}

// Node has no DOMParser, and only the anchors matter.
const ANCHOR = /<!--.*?(?:-->|$)|<a\s((?:"[^"]*"|'[^']*'|[^"'<>])*)>/gis;
const ATTRIBUTE = /([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"' };

const unescaped = (text: string): string =>
  text.replace(/&(amp|lt|gt|quot|#\d+|#x[\da-fA-F]+);/g, (_, name: string) => {
    return ENTITIES[name] ?? String.fromCharCode(Number(name.replace("#", "0")));
  });

const hashIn = (text: string): string | undefined => /(?:^|#)sha256=(\w+)/.exec(text)?.[1];

function fromHtml(text: string): Link[] {
  return [...text.matchAll(ANCHOR)].map(([, inner = ""]) => {
    const attributes = new Map(
      [...inner.matchAll(ATTRIBUTE)].map(([, name = "", double, single, bare]) => [
        name.toLowerCase(),
        unescaped(double ?? single ?? bare ?? ""),
      ]),
    );
    const url = attributes.get("href") ?? "";
    const served =
      attributes.get("data-core-metadata") ?? attributes.get("data-dist-info-metadata");
    return {
      file: (url.split(/[#?]/)[0]?.split("/").at(-1) ?? "").replace(/%([\da-f]{2})/gi, (_, hex) =>
        String.fromCharCode(parseInt(hex, 16)),
      ),
      url,
      hash: hashIn(url),
      requiresPython: attributes.get("data-requires-python"),
      isYanked: attributes.has("data-yanked"),
      metadata: served && served !== "false" ? { hash: hashIn(served) } : undefined,
    };
  });
}
