// cp, mv, rm and rmdir.
import path from "path-browserify";
import type { Call, Tool } from "../system/call";
import { below, isInside } from "../system/files";
import { type Options, operandsOf, readOptions } from "../system/options";
import { isDevice } from "../system/process";

const SHARED = "f|force n|no-clobber v|verbose t|target-directory= T|no-target-directory";

/** Calls `act` with each source and the name that it is to have. */
function eachTarget(
  call: Call,
  options: Options,
  act: (from: string, to: string) => Promise<void>,
) {
  const { files } = call;
  const sources = operandsOf(options, options.has("t") ? 1 : 2);
  const target = options.get("t") ?? sources.pop() ?? "";
  const goesInside = files.isFolder(target) && !options.has("T");
  if (!goesInside && (sources.length > 1 || options.has("t")))
    throw new Error(`target '${target}' is not a directory`);
  return call.each(sources, (from) => {
    const to = goesInside ? below(target, path.basename(from)) : target;
    if (!isDevice(from)) files.find(from);
    if (files.resolve(from) === files.resolve(to))
      throw new Error(`'${from}' and '${to}' are the same file`);
    if (isInside(files.resolve(to), files.resolve(from)))
      throw new Error(`cannot put '${from}' into itself`);
    return act(from, to);
  });
}

export const cp: Tool = (call) => {
  const { files } = call;
  const options = readOptions(call.args, `${SHARED} r|R|recursive a|archive p L P`);
  async function copy(from: string, to: string): Promise<void> {
    const isFolder = files.isFolder(from);
    if (isFolder && !options.has("r", "a"))
      throw new Error(`-r not specified; omitting directory '${from}'`);
    if (!isFolder && options.has("n") && files.exists(to)) return;
    const isNew = !isFolder || !files.isFolder(to);
    if (!isFolder) {
      const bytes = await call.process.open(from).all();
      await call.print(bytes, call.process.create(to));
    } else if (isNew) files.makeFolder(to);
    if (isNew && options.has("v")) await call.printLines([`'${from}' -> '${to}'`]);
    await call.each(files.list(from), (name) => copy(below(from, name), below(to, name)));
  }
  return eachTarget(call, options, copy);
};

export const mv: Tool = (call) => {
  const { files } = call;
  const options = readOptions(call.args, SHARED);
  return eachTarget(call, options, async (from, to) => {
    if (options.has("n") && files.exists(to)) return;
    if (/(^|\/)\.\.?\/*$/.test(from)) throw new Error(`cannot move '${from}'`);
    if (!files.isFolder(from) && to.endsWith("/")) throw new Error(`${to}: Not a directory`);
    if (files.exists(to) && files.isFolder(from) !== files.isFolder(to))
      throw new Error(`cannot overwrite '${to}' with '${from}'`);
    if (files.list(to).length > 0) throw new Error(`${to}: Directory not empty`);
    files.move(from, to);
    if (options.has("v")) await call.printLines([`renamed '${from}' -> '${to}'`]);
  });
};

export const rm: Tool = (call) => {
  const { files } = call;
  const options = readOptions(call.args, "f|force r|R|recursive d|dir v|verbose");
  return call.each(operandsOf(options, options.has("f") ? 0 : 1), async (name) => {
    if (options.has("f") && !files.exists(name)) return;
    if (/(^|\/)\.\.?\/*$/.test(name))
      throw new Error(`refusing to remove '.' or '..': skipping '${name}'`);
    if (
      files.find(name) === "folder" &&
      !options.has("r") &&
      !(options.has("d") && files.list(name).length === 0)
    )
      throw new Error(
        `cannot remove '${name}': ${options.has("d") ? "Directory not empty" : "Is a directory"}`,
      );
    const removed = options.has("v") ? [...files.walk(name)].reverse() : [];
    const lines = removed.map(
      (each) => `removed ${files.isFolder(each) ? "directory " : ""}'${each}'`,
    );
    files.remove(name);
    await call.printLines(lines);
  });
};

export const rmdir: Tool = (call) => {
  const { files } = call;
  const options = readOptions(call.args, "p|parents");
  function remove(name: string): void {
    if (files.find(name) !== "folder") throw new Error(`${name}: Not a directory`);
    if (files.list(name).length > 0) throw new Error(`${name}: Directory not empty`);
    files.remove(name);
    if (options.has("p") && path.dirname(name) !== ".") remove(path.dirname(name));
  }
  return call.each(operandsOf(options, 1), remove);
};
