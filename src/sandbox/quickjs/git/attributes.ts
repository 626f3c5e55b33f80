// What .gitattributes and core.autocrlf do to a file on its way into the repository and out of it.
import { sha256 } from "@noble/hashes/sha2.js";
import picomatch from "picomatch/posix";
import { toHex } from "../../../workspace/git/index-file";
import { foldersAbove } from "../../../workspace/paths";
import { type Bytes, decode, encode } from "../shell/system/bytes";
import { refused } from "./errors";
import type { Repository } from "./repository";

type Values = Record<string, string | boolean | undefined>;
type Rule = [matches: (path: string) => boolean, values: Values];

const CR = 13;
const GLOB = { dot: true, nobrace: true, noextglob: true, nonegate: true, strictSlashes: true };

export const looksBinary = (bytes: Uint8Array): boolean => bytes.subarray(0, 8000).includes(0);

function rulesIn(text: string): Rule[] {
  return [...text.matchAll(/^[ \t]*(?:"(.+?)"|([^#\s]\S*))[ \t]+(.+)/gm)].map(
    ([, quoted, plain, rest = ""]) => {
      const pattern = quoted ?? plain ?? "";
      const words = rest
        .trim()
        .replace(/(?<!\S)binary(?!\S)/, "-diff -text")
        .split(/\s+/);
      const values = words.map((word) => {
        const [, sign, name, value] = /^([-!]?)([^=]*)(?:=(.*))?/.exec(word) ?? [];
        return [name, sign === "!" ? undefined : (value ?? !sign)];
      });
      const glob = pattern.includes("/") ? pattern.replace(/^\/(?=.)/, "") : `**/${pattern}`;
      return [picomatch(glob, GLOB), Object.fromEntries(values)];
    },
  );
}

export class Attributes {
  readonly #rules = new Map<string, Rule[]>();

  constructor(private readonly repo: Repository) {}

  of(path: string): Values {
    const folders = ["", ...foldersAbove(path).map((folder) => `${folder}/`)];
    const sources = [
      ...folders.map((f) => [f, `${f}.gitattributes`]),
      ["", ".git/info/attributes"],
    ];
    const found: Values = {};
    for (const [folder = "", file = ""] of sources) {
      const { root } = this.repo;
      const rules =
        this.#rules.get(file) ?? rulesIn(root.isFile(file) ? decode(root.read(file)) : "");
      this.#rules.set(file, rules);
      for (const [matches, values] of rules)
        if (matches(path.slice(folder.length))) Object.assign(found, values);
    }
    return found;
  }

  /** `stored` gives the version in the index: if that has CRLF, git's guess leaves the endings alone. */
  async toStored(
    path: string,
    bytes: Bytes,
    stored: () => Promise<Bytes | undefined>,
  ): Promise<Bytes> {
    if (this.of(path).filter === "lfs")
      return encode(
        `version https://git-lfs.github.com/spec/v1\noid sha256:${toHex(sha256(bytes))}\nsize ${bytes.length}\n`,
      );
    const { isText } = bytes.includes(CR) ? this.#endings(path) : { isText: false };
    if (!isText) return bytes;
    const text = decode(bytes);
    if (isText === "auto" && (/\0|\r(?!\n)/.test(text) || (await stored())?.includes(CR)))
      return bytes;
    return encode(text.replaceAll("\r\n", "\n"));
  }

  toWorking(path: string, bytes: Bytes): Bytes {
    this.refuseFilter(path);
    const { isText, isCrlf } = this.#endings(path);
    if (!isText || !isCrlf || (isText === "auto" && (bytes.includes(CR) || bytes.includes(0))))
      return bytes;
    return encode(decode(bytes).replace(/(?<!\r)\n/g, "\r\n"));
  }

  refuseFilter(path: string): void {
    const values = this.of(path);
    const name = ["filter", "ident", "working-tree-encoding"].find((each) => values[each]);
    if (name)
      throw refused(`the attribute ${name}, which ${path} has,`, "Leave that file to real git.");
  }

  #endings(path: string): { isText: boolean | "auto"; isCrlf: boolean } {
    const { text, eol } = this.of(path);
    const { config } = this.repo;
    const [isAuto, isInput] = [
      this.repo.isOn("core.autocrlf"),
      config.get("core.autocrlf") === "input",
    ];
    const guess = eol ? true : (isAuto || isInput) && "auto";
    return {
      isText: text === undefined ? guess : text === "auto" ? text : Boolean(text),
      isCrlf: eol ? eol === "crlf" : isAuto || (!isInput && config.get("core.eol") === "crlf"),
    };
  }
}
