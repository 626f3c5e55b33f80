import path from "path-browserify";
import type { ZipMember } from "../../../../../workspace/transfer/read-zip";
import { encode } from "../../system/bytes";
import type { Call, Tool } from "../../system/call";
import { StatusError } from "../../system/endings";
import { below } from "../../system/files";
import { type Options, operandsOf } from "../../system/options";
import { globTest } from "../../text/glob";
import { contentOf, membersOf, NO_ARCHIVE, readWithLists } from "./info-zip";
import { checkMembers, chooser } from "./members";

const GRAMMAR = "l t p o n q j d= x Z 1";
const NO_MATCH = 11;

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
    files.makeFolders(place);
    return `   creating: ${place}`;
  }
  if (files.exists(place) && options.has("n")) return;
  if (files.exists(place) && !options.has("o"))
    throw new Error(`${place} exists. Use -o to replace files, or -n to keep them.`);
  const bytes = await contentOf(member);
  files.makeFolders(path.dirname(place));
  files.write(place, bytes);
  return `${member.isStored ? " extracting" : "  inflating"}: ${padded(place)}  `;
}

export const unzip: Tool = async (call) => {
  const { options, isWanted } = readWithLists(call.args, GRAMMAR);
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
