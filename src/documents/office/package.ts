// A Word file or a deck is a zip of parts, which point to one another.

import { type Unzipped, unzipSync } from "fflate";
import { MEGABYTE } from "../../workspace/files";
import { readXml, type Xml } from "./xml";

const MAX_XML_BYTES = 80 * MEGABYTE;
const MAX_PICTURE_BYTES = 300 * MEGABYTE;

export const DAMAGED = "It is damaged, or was cut short. Get another copy.";

interface Link {
  id: string;
  /** The last word of its type, such as "styles". */
  type: string;
  /** A path in the zip, or an address if it is outside. */
  target: string;
  isOutside: boolean;
}

/** Only what the zip declares is unpacked, so a false size cannot fill the memory. */
function unzip(bytes: Uint8Array, isWanted: (path: string) => boolean, limit: number): Unzipped {
  let total = 0;
  try {
    const files = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!isWanted(keyOf(name))) return false;
        total += originalSize;
        return total <= limit;
      },
    });
    if (total <= limit)
      return Object.fromEntries(Object.entries(files).map(([name, data]) => [keyOf(name), data]));
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
  throw new Error(`It unpacks to over ${limit / MEGABYTE} MB. Split it into smaller files.`);
}

const keyOf = (path: string): string => path.replaceAll("\\", "/").toLowerCase();

export function picturesIn(bytes: Uint8Array, paths: string[]): Map<string, Blob> {
  const wanted = new Set(paths.map(keyOf));
  const files = unzip(bytes, (path) => wanted.has(path), MAX_PICTURE_BYTES);
  return new Map(
    paths.flatMap((path) => {
      const data = files[keyOf(path)] as Uint8Array<ArrayBuffer> | undefined;
      // With this type, an SVG or a page in a picture's place can never run.
      return data ? [[path, new Blob([data], { type: "image/png" })] as const] : [];
    }),
  );
}

export class PackagePart {
  #links?: Link[];

  /** The zip itself, whose links lead to the main part. */
  static root(bytes: Uint8Array): PackagePart {
    const files = unzip(bytes, (path) => /\.(xml|rels)$/.test(path), MAX_XML_BYTES);
    return new PackagePart(files, "");
  }

  private constructor(
    private readonly files: Unzipped,
    readonly path: string,
  ) {}

  at(path: string): PackagePart | undefined {
    return keyOf(path) in this.files ? new PackagePart(this.files, path) : undefined;
  }

  read(): Xml {
    try {
      return readXml(this.files[keyOf(this.path)] as Uint8Array);
    } catch (cause) {
      throw new Error(`It is damaged in ${this.path}. Get another copy.`, { cause });
    }
  }

  get links(): Link[] {
    this.#links ??= (
      this.at(this.path.replace(/[^/]*$/, "_rels/$&.rels"))?.read().children ?? []
    ).map(({ attributes: { Id = "", Type = "", Target = "", TargetMode } }) => {
      const isOutside = TargetMode === "External";
      const target = isOutside ? Target : resolve(this.path, Target);
      return { id: Id, type: Type.replace(/.*\//, ""), target, isOutside };
    });
    return this.#links;
  }

  link(id: string | undefined): Link | undefined {
    return this.links.find((link) => link.id === id);
  }

  follow(id: string | undefined): PackagePart | undefined {
    const link = this.link(id);
    return link && this.at(link.target);
  }

  related(type: string): PackagePart | undefined {
    return this.follow(this.links.find((link) => link.type === type)?.id);
  }
}

function resolve(from: string, target: string): string {
  const path = target.startsWith("/") ? [] : from.split("/").slice(0, -1);
  for (const name of target.split("/")) {
    if (name === "..") path.pop();
    else if (name && name !== ".") path.push(name);
  }
  return path.join("/");
}
