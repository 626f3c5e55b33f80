import path from "path-browserify";
import { type Bytes, concat } from "../../system/bytes";
import type { Call, Tool } from "../../system/call";
import { StatusError } from "../../system/endings";
import { type Options, operandsOf } from "../../system/options";
import { globTest } from "../../text/glob";
import { contentOf, membersOf, readWithLists } from "./info-zip";
import { checkMembers, chooser, loadLibraries, memberName } from "./members";

const GRAMMAR = `r|recurse-paths q|quiet j|junk-paths D|no-dir-entries X d|delete @ x|exclude i|include 0 1 2 3 4 5 6 7 8 9`;
const [NOTHING_TO_DO, REPEATED_NAME] = [12, 16];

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
          throw new StatusError(`cannot repeat names in zip file: ${name}`, REPEATED_NAME);
        added.set(name, found);
      }
  }
  return added;
}

export const zip: Tool = async (call) => {
  const { files, process } = call;
  const { options, isWanted } = readWithLists(call.args, GRAMMAR);
  const [given = "", ...patterns] = operandsOf(options, 1);
  const archive = given === "-" || path.basename(given).includes(".") ? given : `${given}.zip`;
  const old = files.isFile(archive) ? await membersOf(call, archive) : [];
  const added = options.has("d")
    ? new Map<string, string>()
    : await filesToAdd(call, options, isWanted);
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
    const newer = added.get(name);
    if (deleted.has(member)) await say(`deleting: ${name}`);
    else if (newer) await add("updating", name, newer);
    else await writer.add(name, await contentOf(member), isStored ? 0 : 6);
  }
  for (const [name, found] of added) await add("  adding", name, found);
  await writer.end();
  if (archive === "-") await call.print(concat(pieces));
  else files.write(archive, concat(pieces));
};
