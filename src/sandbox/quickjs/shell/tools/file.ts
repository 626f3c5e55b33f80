// Tells a file's kind, or the encoding and line ends of its text.
import { kindOfBytes, nameOfKind } from "../../../../workspace/file-kinds";
import { type Bytes, decode } from "../system/bytes";
import type { Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { operandsOf, readOptions } from "../system/options";

interface Finding {
  description: string;
  /** Unknown for a kind that stands for several types. */
  type?: string;
  charset: string;
}

const LONG_LINE = 300;
const LINE_ENDS = { CRLF: /\r\n/, CR: /\r(?!\n)/, LF: /(?<!\r)\n/ };
const TYPES: Record<string, string> = {
  gzip: "application/gzip",
  pdf: "application/pdf",
  sqlite: "application/vnd.sqlite3",
};

const binary = (description: string, type?: string): Finding => ({
  description,
  type,
  charset: "binary",
});

function readText(bytes: Bytes): [text: string, encoding: string, charset: string] {
  const order = { "255,254": "little", "254,255": "big" }[bytes.subarray(0, 2).join()];
  if (order) {
    const charset = `utf-16${order[0]}e`;
    const text = new TextDecoder(charset).decode(bytes);
    return [text, `Unicode text, UTF-16, ${order}-endian`, charset];
  }
  const text = decode(bytes);
  if (text.startsWith("\ufeff") && text.isWellFormed())
    return [text.slice(1), "Unicode text, UTF-8 (with BOM)", "utf-8"];
  if (bytes.every((byte) => byte < 0x80)) return [text, "ASCII", "us-ascii"];
  if (text.isWellFormed()) return [text, "Unicode text, UTF-8", "utf-8"];
  return bytes.some((byte) => byte >= 0x80 && byte < 0xa0)
    ? [text, "Non-ISO extended-ASCII", "unknown-8bit"]
    : [text, "ISO-8859", "iso-8859-1"];
}

function isJson(text: string): boolean {
  try {
    return /^\s*[[{]/.test(text) && Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}

function remarksOn(text: string): string[] {
  const longest = text.split(/[\r\n]/).reduce((most, { length }) => Math.max(most, length), 0);
  const ends = Object.entries(LINE_ENDS).flatMap(([name, end]) => (end.test(text) ? name : []));
  return [
    ...(longest > LONG_LINE ? [`with very long lines (${longest})`] : []),
    ...(ends.join() === "LF" ? [] : [`with ${ends.join(", ") || "no"} line terminators`]),
  ];
}

function examine(bytes: Bytes): Finding {
  if (bytes.length === 0) return binary("empty", "inode/x-empty");
  const kind = kindOfBytes(bytes);
  if (kind) return binary(nameOfKind(kind), TYPES[kind]);
  const [text, encoding, charset] = readText(bytes);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: text has none of these
  if (/[\0-\x06\x0e-\x19\x1c-\x1f\x7f]/.test(text))
    return binary("data", "application/octet-stream");
  if (!/BOM|UTF-16/.test(encoding) && isJson(text))
    return { description: "JSON text data", type: "application/json", charset };
  const description = [`${encoding} text`, ...remarksOn(text)].join(", ");
  return { description, type: "text/plain", charset };
}

export const file: Tool = (call) => {
  const options = readOptions(call.args, "b|brief i|mime mime-type mime-encoding");
  const names = operandsOf(options, 1);
  const width = names.reduce((most, { length }) => Math.max(most, length), 0) + 2;

  function report({ description, type, charset }: Finding): string {
    const wantsType = options.has("i", "mime-type");
    const wantsCharset = options.has("i", "mime-encoding");
    if (!wantsType) return wantsCharset ? charset : description;
    if (!type) throw unsupported("the MIME type of this file", `It is ${description}.`);
    return wantsCharset ? `${type}; charset=${charset}` : type;
  }

  return call.each(names, async (name) => {
    const finding = call.files.isFolder(name)
      ? binary("directory", "inode/directory")
      : examine(await call.open(name).all());
    const label = options.has("b") ? "" : `${name === "-" ? "/dev/stdin" : name}: `.padEnd(width);
    await call.printLines([label + report(finding)]);
  });
};
