// basename, dirname, realpath and pwd.
import path from "path-browserify";
import type { Tool } from "../system/call";
import { operandsOf, readOptions } from "../system/options";

export const lastName = (name: string): string => path.basename(name) || name.slice(0, 1);
export const folderName = (name: string): string => path.dirname(name).replace(/(?<=.)\/+$/, "");

export const basename: Tool = (call) => {
  const options = readOptions(call.args, "a|multiple s|suffix=", { inOrder: true });
  const isMany = options.has("a", "s");
  const names = operandsOf(options, 1, isMany ? Infinity : 2);
  const suffix = (isMany ? options.get("s") : names.splice(1)[0]) ?? "";
  const trim = (name: string) =>
    name !== suffix && name.endsWith(suffix) ? name.slice(0, name.length - suffix.length) : name;
  return call.printLines(names.map(lastName).map(trim));
};

export const dirname: Tool = (call) =>
  call.printLines(operandsOf(readOptions(call.args, ""), 1).map(folderName));

export const realpath: Tool = (call) => {
  const { files } = call;
  const options = readOptions(
    call.args,
    "e|canonicalize-existing m|canonicalize-missing f|canonicalize s relative-to=",
  );
  const base = options.get("relative-to");
  // There are no links for it to read.
  if (call.name === "readlink" && options.given.length === 0) call.status = 1;
  return call.each(call.status ? [] : operandsOf(options, 1), (name) => {
    if (!options.has("m")) files.find(options.has("e") ? name : path.dirname(name));
    const absolute = files.resolve(name);
    return call.printLines([
      base === undefined ? absolute : path.relative(files.resolve(base), absolute) || ".",
    ]);
  });
};

export const pwd: Tool = (call) => call.printLines([call.files.cwd]);
