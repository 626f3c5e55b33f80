import type { ParsedTarEntryWithData as Member, TarHeader } from "modern-tar";
import path from "path-browserify";
import { messageOf } from "../../../../../base/failure";
import { type Bytes, decode } from "../../system/bytes";
import type { Call, Tool } from "../../system/call";
import { unsupported } from "../../system/endings";
import { type Files, NO_FILE } from "../../system/files";
import { Options, readOptions } from "../../system/options";
import { globTest } from "../../text/glob";
import { formatTime } from "../../time/format";
import { zoneOf } from "../../time/zones";
import { gather, gzipped, isGzip } from "./gzip";
import { checkMembers, chooser, loadLibraries, memberName } from "./members";

const GRAMMAR = `c|create x|extract|get t|list f|file= z|gzip|gunzip a|auto-compress v|verbose C|directory=
  O|to-stdout T|files-from= k|keep-old-files skip-old-files strip-components= exclude= wildcards
  overwrite m|touch p|preserve-permissions no-same-owner no-same-permissions`;
const OTHER_PACKING = /^(BZh|.7zXZ|\(.\/.)/s;
const KINDS: Record<string, string> = { file: "-", directory: "d", symlink: "l", link: "h" };

/** An operand, with the folder that the `-C`s before it lead to. */
interface Operand {
  name: string;
  files: Files;
}

/** In `tar czf a.tgz b`, the first word is options, and their values follow it. */
function withDashes([first = "", ...rest]: string[]): string[] {
  if (first.startsWith("-")) return [first, ...rest];
  const valueFor = (letter: string) => (/[fCT]/.test(letter) ? rest.splice(0, 1) : []);
  return [...[...first].flatMap((letter) => [`-${letter}`, ...valueFor(letter)]), ...rest];
}

async function readArguments(call: Call) {
  const options = new Options();
  const operands: Operand[] = [];
  let { files } = call;
  for (let rest = withDashes(call.args); rest.length > 0; ) {
    const part = readOptions(rest, GRAMMAR, { inOrder: true });
    options.given.push(...part.given);
    for (const [option, value] of part.given) {
      if (option === "T")
        for (const name of await call.allLines(value)) if (name) operands.push({ name, files });
      if (option !== "C") continue;
      if (!files.isFolder(value)) throw new Error(`${value}: Cannot open: ${NO_FILE}`);
      files = files.in(value);
    }
    const hasEnded = rest.at(-part.operands.length - 1) === "--";
    for (const name of part.operands.splice(0, hasEnded ? Infinity : 1))
      operands.push({ name, files });
    rest = part.operands;
  }
  return { options, operands, files };
}

const partsOf = (name: string): string[] => name.split("/").filter(Boolean);

/** A name, and the folders that it lies in. */
const withFolders = (parts: string[]): string[] =>
  parts.map((_, end) => parts.slice(0, end + 1).join("/"));

/** A pattern may match any run of a name's parts. */
function excluder(options: Options): (name: string) => boolean {
  const tests = options.all("exclude").map((pattern) => globTest(pattern.replace(/\/+$/, "")));
  return (name) =>
    tests.some((test) =>
      partsOf(name).some((_, start, parts) => withFolders(parts.slice(start)).some(test)),
    );
}

async function create(call: Call, options: Options, operands: Operand[]): Promise<void> {
  if (operands.length === 0) throw new Error("Cowardly refusing to create an empty archive");
  const archive = options.get("f") ?? "-";
  if (options.has("a") && /\.(t?bz2?|t?xz|zst|lz\w*)$/.test(archive))
    throw unsupported("packing other than gzip", "Use -z.");
  const isExcluded = excluder(options);
  const members: Member[] = [];
  let size = 0;
  for (const { name: operand, files } of operands) {
    if (!files.exists(operand)) call.fail(new Error(`${operand}: Cannot stat: ${NO_FILE}`));
    if (!files.exists(operand) || isExcluded(operand)) continue;
    for (const found of files.walk(operand, (inner) => !isExcluded(inner))) {
      if (files.resolve(found) === call.files.resolve(archive)) continue;
      const data = files.isFolder(found) ? undefined : files.read(found);
      const slashed = (name: string) => (data ? name : name.replace(/\/*$/, "/"));
      const name = slashed(memberName(found) || ".");
      const type = data ? "file" : "directory";
      members.push({ header: { name, type, size: data?.length ?? 0 }, data });
      size += (data?.length ?? 0) + 1024;
      if (options.has("v"))
        await call.printLines([slashed(found)], call.process.output(archive === "-" ? 2 : 1));
    }
  }
  call.process.limits.hold(size);
  let bytes = await (await loadLibraries(call)).packTar(members);
  if (options.has("z") || (options.has("a") && /\.t?gz$/.test(archive)))
    bytes = await gather(gzipped(call, call.process.inputOf(bytes), 6), Infinity);
  await call.print(bytes, archive === "-" ? undefined : call.process.create(archive));
}

async function readMembers(call: Call, archive?: string): Promise<Member[]> {
  const { process } = call;
  let bytes: Bytes = await call.open(archive).all();
  if (
    OTHER_PACKING.test(decode(bytes.subarray(0, 6))) &&
    decode(bytes.subarray(257, 262)) !== "ustar"
  )
    throw unsupported("packing other than gzip", "Ask for a .tar.gz or a .zip.");
  if (isGzip(bytes))
    bytes = await gather(gzipped(call, process.inputOf(bytes)), process.limits.memoryBytes);
  return (await loadLibraries(call)).unpackTar(bytes, { strict: true }).catch((error) => {
    throw new Error(`This is not a tar archive, or it is damaged (${messageOf(error)})`);
  });
}

function longLines(call: Call, headers: TarHeader[]): string[] {
  let width = 19;
  return headers.map(({ name, type = "file", mode = 0, size, mtime, linkname, ...header }) => {
    const rights = [..."rwxrwxrwx"].map((letter, at) => (mode & (256 >> at) ? letter : "-"));
    const owner = `${header.uname || (header.uid ?? 0)}/${header.gname || (header.gid ?? 0)} `;
    width = Math.max(width, `${owner}${size}`.length);
    const time = formatTime("%F %R", Number(mtime ?? 0), zoneOf(call.env.TZ));
    const link = linkname ? ` ${type === "link" ? "link to" : "->"} ${linkname}` : "";
    return `${KINDS[type] ?? "?"}${rights.join("")} ${owner}${`${size}`.padStart(width - owner.length)} ${time} ${name}${link}`;
  });
}

async function extract(call: Call, options: Options, members: Member[], files: Files) {
  const placeOf = (name = "") =>
    partsOf(name)
      .slice(options.count("strip-components") ?? 0)
      .join("/");
  checkMembers(members.map(({ header }) => header));
  const written = new Map<string, Bytes>();
  for (const { header, data = new Uint8Array() } of members) {
    const { name, type = "file", linkname } = header;
    const place = placeOf(name);
    if (!place) continue;
    if (options.has("v")) await call.printLines([name]);
    await call.each([place], () => {
      if (type === "directory") return files.makeFolders(place);
      // A hard link becomes a copy.
      const bytes = type === "file" ? data : type === "link" && written.get(placeOf(linkname));
      if (!bytes) throw new Error(`${name}: left out, as the workspace holds no ${type}`);
      written.set(place, bytes);
      if (files.exists(place) && options.has("skip-old-files")) return;
      if (files.exists(place) && options.has("k")) throw new Error(`${place}: File exists`);
      files.makeFolders(path.dirname(place));
      files.write(place, bytes);
    });
  }
}

export const tar: Tool = async (call) => {
  call.failure = 2;
  const { options, operands, files } = await readArguments(call);
  if (["c", "x", "t"].filter((mode) => options.has(mode)).length !== 1)
    throw new Error("give one of -c, -x and -t");
  if (options.has("c")) return create(call, options, operands);

  const { isChosen, unmatched } = chooser(
    operands.map(({ name }) => name),
    (pattern) => {
      const wanted = partsOf(pattern).join("/");
      const test = options.has("wildcards") ? globTest(wanted) : (name: string) => name === wanted;
      return (name) => withFolders(partsOf(name)).some(test);
    },
  );
  const isExcluded = excluder(options);
  const members = (await readMembers(call, options.get("f"))).filter(
    ({ header }) => isChosen(header.name) && !isExcluded(header.name),
  );
  const headers = members.map(({ header }) => header);
  const folders = new Set(operands.map((operand) => operand.files));
  if (folders.size > 1) throw unsupported("-C between members", "Run tar once for each folder.");
  if (options.has("t"))
    await call.printLines(
      options.has("v") ? longLines(call, headers) : headers.map(({ name }) => name),
    );
  else if (options.has("O")) for (const { data } of members) await call.print(data ?? "");
  else await extract(call, options, members, operands[0]?.files ?? files);
  for (const name of unmatched) call.fail(new Error(`${name}: Not found in archive`));
};
