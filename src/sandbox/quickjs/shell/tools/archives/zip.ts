// zip and unzip, as Info-ZIP's.
import path from "path-browserify";
import { messageOf } from "../../../../../base/failure";
import type { ZipMember } from "../../../../../workspace/transfer/read-zip";
import { type Bytes, concat, encode } from "../../system/bytes";
import type { Call, Tool } from "../../system/call";
import { StatusError } from "../../system/endings";
import { below } from "../../system/files";
import { type Options, operandsOf, readOptions } from "../../system/options";
import { globTest } from "../../text/glob";
import { checkMembers, chooser, loadLibraries, makeFolders, memberName } from "./members";

const ZIP = `r|recurse-paths q|quiet j|junk-paths D|no-dir-entries X d|delete @ x|exclude i|include 0 1 2 3 4 5 6 7 8 9`;
const UNZIP = "l t p o n q j d= x Z 1";
const [DAMAGED, NO_ARCHIVE, NO_MATCH, NOTHING_TO_DO] = [2, 9, 11, 12];

/** `-x` and `-i` take all the words that follow, up to the next option. */
function readWithLists(args: string[], grammar: string) {
  const lists: Record<string, string[]> = { x: [], i: [] };
  let list: string[] | undefined;
  const rest = args.filter((arg) => {
    if (!/^-./.test(arg)) return !list?.push(arg);
    list = lists[/^-([xi])$|^--(?:e(x)clude|(i)nclude)$/.exec(arg)?.slice(1).join("") ?? ""];
    const [, attached] = /^--exclude=(.*)/s.exec(arg) ?? [];
    return !(attached && lists.x?.push(attached));
  });
  const testOf = (patterns: string[] = []) => {
    const tests = patterns.map((pattern) => globTest(pattern.replace(/^(\.\/)+/, "")));
    return (name: string) => tests.some((test) => test(name));
  };
  const [isExcluded, isIncluded] = [testOf(lists.x), testOf(lists.i?.length ? lists.i : ["*"])];
  const options = readOptions(rest, grammar);
  return { options, isWanted: (name: string) => isIncluded(name) && !isExcluded(name) };
}

async function membersOf(call: Call, archive: string): Promise<ZipMember[]> {
  const { zipContents } = await loadLibraries(call);
  return zipContents(call.files.read(archive)).catch((error) => {
    throw new StatusError(`${archive}: ${messageOf(error)}`, NO_ARCHIVE);
  });
}

async function contentOf({ name, problem, read }: ZipMember): Promise<Bytes> {
  if (problem) throw new Error(`${name}: ${problem}`);
  return read().catch((error) => {
    throw new StatusError(`${name}: ${messageOf(error)}`, DAMAGED);
  });
}

/** The files that `zip` is told to add, by their names in the archive. */
async function filesToAdd(call: Call, options: Options, isWanted: (name: string) => boolean) {
  const { files } = call;
  const names = [...options.operands.slice(1), ...(options.has("@") ? await call.allLines() : [])];
  const added = new Map<string, string>();
  for (const operand of names) {
    if (!files.exists(operand)) call.process.complain(`zip warning: name not matched: ${operand}`);
    else
      for (const found of files.walk(operand, () => options.has("r"))) {
        const isFolder = files.isFolder(found);
        const full = memberName(path.normalize(isFolder ? `${found}/` : found)).replace(
          /^\.\//,
          "",
        );
        if (!full || !isWanted(full) || (isFolder && options.has("j", "D"))) continue;
        const name = options.has("j") ? path.basename(full) : full;
        if (files.resolve(added.get(name) ?? found) !== files.resolve(found))
          throw new StatusError(`cannot repeat names in zip file: ${name}`, 16);
        added.set(name, found);
      }
  }
  return added;
}

export const zip: Tool = async (call) => {
  const { files, process } = call;
  const { options, isWanted } = readWithLists(call.args, ZIP);
  const [given = "", ...patterns] = operandsOf(options, 1);
  const archive = given === "-" || path.basename(given).includes(".") ? given : `${given}.zip`;
  const old = files.isFile(archive) ? await membersOf(call, archive) : [];
  const added = options.has("d") ? new Map() : await filesToAdd(call, options, isWanted);
  for (const [name, found] of added)
    if (files.resolve(found) === files.resolve(archive)) added.delete(name);
  const { isChosen } = chooser(patterns, globTest);
  const deletes = options.has("d") && patterns.length > 0;
  const deleted = new Set(old.filter(({ name }) => deletes && isChosen(name)));
  if (added.size + deleted.size === 0) throw new StatusError("Nothing to do!", NOTHING_TO_DO);
  checkMembers(old);

  const pieces: Bytes[] = [];
  let size = 0;
  const writer = new (await loadLibraries(call)).ZipWriter(
    async (piece) => {
      size += piece.length;
      process.limits.hold(size);
      pieces.push(piece as Bytes);
    },
    async () => process.check(),
  );
  const log = process.output(archive === "-" ? 2 : 1);
  const say = (line: string) => !options.has("q") && call.printLines([line], log);
  async function add(verb: string, name: string, found: string): Promise<void> {
    const bytes = files.isFolder(found) ? new Uint8Array() : files.read(found);
    const level = bytes.length > 0 ? Number(options.last(..."0123456789") ?? 6) : 0;
    const packedSize = await writer.add(name, bytes, level);
    const saved = Math.round(100 - (100 * packedSize) / bytes.length);
    await say(`${verb}: ${name} (${level ? `deflated ${saved}` : "stored 0"}%)`);
    added.delete(name);
  }
  for (const member of old) {
    const { name, isStored } = member;
    if (deleted.has(member)) await say(`deleting: ${name}`);
    else if (added.has(name)) await add("updating", name, added.get(name));
    else await writer.add(name, await contentOf(member), isStored ? 0 : 6);
  }
  for (const [name, found] of added) await add("  adding", name, found);
  await writer.end();
  if (archive === "-") await call.print(concat(pieces));
  else files.write(archive, concat(pieces));
};

const padded = (name: string) => name + " ".repeat(Math.max(0, 22 - encode(name).length));

function table(members: ZipMember[], isBare: boolean): string[] {
  const total = members.reduce((sum, { size }) => sum + size, 0);
  const rows = members.map(({ size, time, name }) => `${`${size}`.padStart(9)}  ${time}   ${name}`);
  if (isBare) return rows;
  return [
    "  Length      Date    Time    Name",
    "---------  ---------- -----   ----",
    ...rows,
    "---------                     -------",
    `${`${total}`.padStart(9)}${" ".repeat(21)}${members.length} file${members.length === 1 ? "" : "s"}`,
  ];
}

/** Gives the line that tells what was done. */
async function extract(call: Call, options: Options, member: ZipMember) {
  const { files } = call;
  const inner = options.has("j") ? path.basename(member.name) : member.name.replace(/^\/+/, "");
  const place = below(options.get("d") ?? "", inner);
  if (member.name.endsWith("/")) {
    if (options.has("j") || files.isFolder(place)) return;
    makeFolders(files, place);
    return `   creating: ${place}`;
  }
  if (files.exists(place) && options.has("n")) return;
  if (files.exists(place) && !options.has("o"))
    throw new Error(`${place} exists. Use -o to replace files, or -n to keep them.`);
  const bytes = await contentOf(member);
  makeFolders(files, path.dirname(place));
  files.write(place, bytes);
  return `${member.isStored ? " extracting" : "  inflating"}: ${padded(place)}  `;
}

export const unzip: Tool = async (call) => {
  const { options, isWanted } = readWithLists(call.args, UNZIP);
  if (options.has("Z") !== options.has("1")) throw new Error("list with -l, or with -Z1");
  const [given = "", ...patterns] = operandsOf(options, 1);
  const archive = [given, `${given}.zip`].find(call.files.isFile);
  if (!archive) throw new StatusError(`cannot find or open ${given} or ${given}.zip`, NO_ARCHIVE);
  const { isChosen, unmatched } = chooser(patterns, globTest);
  const members = (await membersOf(call, archive)).filter(
    ({ name }) => isChosen(name) && isWanted(name),
  );
  const say = (line?: string) => line && !options.has("q", "p", "Z") && call.printLines([line]);

  await say(`Archive:  ${archive}`);
  if (options.has("Z")) await call.printLines(members.map(({ name }) => name));
  else if (options.has("l")) await call.printLines(table(members, options.all("q").length > 1));
  else {
    const writes = !options.has("p", "t");
    checkMembers(writes ? members : members.map(({ size }) => ({ name: "a member", size })));
    for (const member of members) {
      await call.each([member.name], async (name) => {
        call.process.check();
        if (writes) return say(await extract(call, options, member));
        const bytes = await contentOf(member);
        return options.has("p") ? call.print(bytes) : say(`    testing: ${padded(name)}   OK`);
      });
    }
    if (options.has("t") && call.status === 0 && options.all("q").length < 2)
      await call.printLines([`No errors detected in compressed data of ${archive}.`]);
  }
  for (const name of unmatched)
    call.fail(new StatusError(`filename not matched:  ${name}`, NO_MATCH));
};
