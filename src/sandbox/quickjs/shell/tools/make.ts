// Tools that make files and folders: mkdir, touch, truncate, mktemp, split and chmod.
import type { Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { below, NO_TIMES } from "../system/files";
import { operandsOf, readOptions } from "../system/options";

export const mkdir: Tool = (call) => {
  const options = readOptions(call.args, "p|parents v|verbose", { advice: NO_TIMES });
  return call.each(operandsOf(options, 1), async (name) => {
    const above = Array.from(
      name.matchAll(/[^/]+/g),
      ({ 0: step, index }) => name.slice(0, index) + step,
    );
    for (const folder of options.has("p") && name ? above : [name]) {
      if (options.has("p") && call.files.isFolder(folder)) continue;
      call.files.makeFolder(folder);
      if (options.has("v")) await call.printLines([`mkdir: created directory '${folder}'`]);
    }
  });
};

export const touch: Tool = (call) => {
  const options = readOptions(call.args, "c|no-create a m", { advice: NO_TIMES });
  return call.each(
    operandsOf(options, 1),
    (name) => options.has("c") || call.files.exists(name) || call.process.create(name),
  );
};

export const truncate: Tool = (call) => {
  const { files } = call;
  const options = readOptions(call.args, "s|size=");
  if (!/^\d/.test(options.get("s") ?? "")) throw unsupported("anything but -s SIZE");
  const size = options.count("s") ?? 0;
  call.process.limits.hold(size);
  return call.each(operandsOf(options, 1), (name) => {
    const bytes = new Uint8Array(size);
    if (files.exists(name)) bytes.set(files.read(name).subarray(0, size));
    files.write(name, bytes);
  });
};

export const mktemp: Tool = (call) => {
  const options = readOptions(call.args, "d|directory u|dry-run t p= tmpdir? suffix=");
  const [template] = operandsOf(options, 0, 1);
  if (template !== undefined && !template.includes("XXX"))
    throw new Error(`too few X's in template '${template}'`);
  const isPlaced = template === undefined || options.has("t", "p", "tmpdir");
  const folder = isPlaced
    ? options.get("p") || options.get("tmpdir") || call.env.TMPDIR || "/tmp"
    : "";
  const random = (run: string) =>
    run.replace(/X/g, () => Math.floor(Math.random() * 36).toString(36));
  let name: string;
  do
    name = below(
      folder,
      (template ?? "tmp.XXXXXXXXXX").replace(/X+(?=[^X]*$)/, random) +
        (options.get("suffix") ?? ""),
    );
  while (call.files.exists(name));
  if (!options.has("u") && options.has("d")) call.files.makeFolder(name);
  else if (!options.has("u")) call.process.create(name);
  return call.printLines([name]);
};

export const split: Tool = async (call) => {
  const options = readOptions(
    call.args,
    "l|lines= b|bytes= a|suffix-length= d additional-suffix=",
    { digits: "l" },
  );
  const [name, prefix = "x"] = operandsOf(options, 0, 2);
  const [bytes, size, lines] = [
    await call.open(name).all(),
    options.count("b"),
    options.count("l") ?? 1000,
  ];
  if (size === 0 || lines === 0) throw new Error("a piece cannot be empty");
  const ends = [0];
  for (let end = 0; end < bytes.length; ends.push(end)) {
    call.process.limits.checkEntries(ends.length);
    end += size ?? 0;
    for (let left = size ? 0 : lines; left > 0 && end < bytes.length; left--)
      end = bytes.indexOf(10, end) + 1 || bytes.length;
  }
  const [radix, length] = [options.has("d") ? 10 : 26, options.count("a") ?? 2];
  // Without -a, GNU's names grow longer before the last first letter.
  if (ends.length - 1 > (options.has("a") ? radix ** length : radix * (radix - 1)))
    throw new Error("too many pieces. Give -a a longer suffix.");
  const letter = (digit: string) =>
    radix === 10 ? digit : String.fromCharCode(97 + Number.parseInt(digit, 26));
  for (const [index, end] of ends.slice(1).entries()) {
    const suffix = index.toString(radix).padStart(length, "0").replace(/./g, letter);
    call.files.write(
      prefix + suffix + (options.get("additional-suffix") ?? ""),
      bytes.subarray(ends[index], end),
    );
  }
};

/** Every file can be read, written and run, so a mode that allows that is already in force. */
export const chmod: Tool = (call) => {
  const [mode = "", ...names] = call.args.filter((arg) => arg !== "-R");
  if (!/^(0?[67][0-7]{2}|[ugoa]*\+[rwxX]+|[go]+[-=][rwxX]*)$/.test(mode))
    throw unsupported(`the mode '${mode}'`, NO_TIMES);
  if (names.length === 0) throw new Error("missing operand");
  return call.each(names, (name) => call.files.find(name));
};
