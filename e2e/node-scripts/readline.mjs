import { once } from "node:events";
import fs from "node:fs";
import readline from "node:readline";
import { createInterface } from "node:readline/promises";
import { PassThrough } from "node:stream";

fs.writeFileSync("log.txt", "é one\r\n\r\ntwo\nlast");
for await (const line of readline.createInterface({
  input: fs.createReadStream("log.txt", { highWaterMark: 1 }),
  crlfDelay: Infinity,
}))
  console.log([line]);

const reader = readline.createInterface({ input: fs.createReadStream("log.txt") });
reader.on("line", (line) => console.log(line.length));
await once(reader, "close");

const input = new PassThrough();
const prompt = createInterface({ input, output: process.stdout });
setTimeout(() => input.write("Ada\n"));
console.log(await prompt.question("Name? "));
prompt.close();
