import path from "path-browserify";
import { type Bytes, concat } from "../../system/bytes";
import type { Tool } from "../../system/call";
import { readOptions } from "../../system/options";
import { Editor } from "./editor";
import { Reader, Writer } from "./lines";
import { readScript } from "./script";

const GRAMMAR = `n|quiet|silent e|expression= f|file= E|r|regexp-extended i|in-place? s|separate
  z|null-data u|unbuffered`;

export const sed: Tool = async (call) => {
  call.followLocale();
  const { files } = call;
  const options = readOptions(call.args, GRAMMAR);
  const { operands } = options;
  const parts = options.has("e", "f") ? [] : operands.splice(0, 1);
  for (const [name, value] of options.given)
    if (name === "e" || name === "f")
      parts.push(name === "e" ? value : (await call.text(value)).replace(/\n$/, ""));
  if (parts.length === 0) throw new Error("give a script");
  const script = parts.join("\n");
  const warn = (message: string) => call.process.complain(`sed: warning: ${message}`);
  const commands = readScript(script, {
    extended: options.has("E"),
    escapes: "sed",
    bytewise: call.bytewise,
    warn,
  });
  for (const { name, text } of commands)
    if (/r/i.test(name) && text.startsWith("/dev/")) await call.open(text).fetch();
  if (options.has("z")) call.delimiter = "\0";
  const stdout = new Writer(call, call.process.output());
  const editor = new Editor(call, commands, options.has("n") || /^#n(\n|$)/.test(script), stdout);

  const suffix = options.get("i");
  if (suffix === undefined) {
    const names = operands.length > 0 ? operands : ["-"];
    for (const group of options.has("s") ? names.map((name) => [name]) : [names])
      await editor.edit(new Reader(call, group), stdout);
    return;
  }
  if (operands.length === 0) throw new Error("no input files");
  call.failure = 2;
  await call.each(operands, async (name) => {
    if (editor.hasQuit) return;
    const original = files.read(name);
    const pieces: Bytes[] = [];
    let size = 0;
    function write(bytes: Bytes): void {
      size += bytes.length;
      call.process.limits.hold(size);
      pieces.push(bytes);
    }
    await editor.edit(new Reader(call, [name]), new Writer(call, { write }));
    const backup = (suffix.includes("*") ? suffix : `*${suffix}`).replaceAll("*", () =>
      path.basename(name),
    );
    if (suffix) files.write(path.join(path.dirname(name), backup), original);
    files.write(name, concat(pieces));
  });
};
