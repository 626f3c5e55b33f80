// cat, tac and tee.
import { splitBytes } from "../system/bytes";
import type { Tool } from "../system/call";
import { readOptions } from "../system/options";
import type { Output } from "../system/streams";

function visible(character: string): string {
  const byte = character.charCodeAt(0) & 255;
  const low = byte & 127;
  const shown =
    low < 32 || low === 127 ? `^${String.fromCharCode(low ^ 64)}` : String.fromCharCode(low);
  return byte > 127 ? `M-${shown}` : shown;
}

export const cat: Tool = (call) => {
  const options = readOptions(
    call.args,
    "n|number b|number-nonblank s|squeeze-blank A|show-all E|show-ends T|show-tabs v|show-nonprinting e t",
  );
  let [number, startsLine, followsBlank] = [0, true, false];
  function dress(line: string): string {
    const isBlank = startsLine && line === "\n";
    if (isBlank && followsBlank && options.has("s")) return "";
    const isNumbered = startsLine && (options.has("b") ? !isBlank : options.has("n"));
    [startsLine, followsBlank] = [line.endsWith("\n"), isBlank];
    let text = options.has("v", "A", "e", "t")
      ? splitBytes(line).replace(/[^\t\n -~]/g, visible)
      : line;
    if (options.has("T", "A", "t")) text = text.replaceAll("\t", "^I");
    if (options.has("E", "A", "e")) text = text.replace(/(\r?)\n/, (_, cr) => `${cr && "^M"}$\n`);
    return isNumbered ? `${`${++number}`.padStart(6)}\t${text}` : text;
  }
  return call.eachInput(options.operands, async (input, name) => {
    if (input.size) call.refuseOwnOutput(name);
    if (options.given.length === 0)
      for await (const chunk of input.chunks()) await call.print(chunk);
    else
      for await (const block of input.blocks())
        await call.print(call.decode(block).replace(/[^\n]*\n|[^\n]+/g, dress));
  });
};

export const tac: Tool = (call) =>
  call.eachInput(readOptions(call.args, "").operands, async (input) =>
    call.print(
      call
        .decode(await input.all())
        .split(/(?<=\n)/)
        .reverse()
        .join(""),
    ),
  );

export const tee: Tool = async (call) => {
  const options = readOptions(call.args, "a|append");
  const outputs: Output[] = [call.process.output()];
  await call.each(options.operands, (name) =>
    outputs.push(call.process.create(name, options.has("a") ? "a" : "w")),
  );
  for await (const chunk of call.open().chunks())
    for (const output of outputs) await call.print(chunk, output);
};
