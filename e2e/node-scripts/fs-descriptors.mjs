import fs from "node:fs";
import { mkdtemp, open, opendir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";

const folder = await mkdtemp(join(tmpdir(), "demo-"));
const file = join(folder, "a b.txt");
console.log(basename(folder).length);

const fd = fs.openSync(file, "w+");
console.log(
  fs.writeSync(fd, "hello wörld"),
  fs.writeSync(fd, Buffer.from("_J_"), 1, 1, 0),
  fs.writeSync(fd, "!", 14),
);
const head = Buffer.alloc(5);
console.log(
  fs.readSync(fd, head, 0, 5, 0),
  head.toString(),
  fs.fstatSync(fd).size,
  fs.readFileSync(file),
);
fs.ftruncateSync(fd, 5);
fs.closeSync(fd);
for (const attempt of [
  () => fs.closeSync(fd),
  () => fs.openSync("none"),
  () => fs.openSync(file, "wx"),
  () => fs.writeSync(fs.openSync(file), "x"),
]) {
  try {
    attempt();
  } catch (error) {
    console.log(error.code, error.syscall);
  }
}

const handle = await open(pathToFileURL(file), "a+");
await handle.appendFile("\nsecond");
const { bytesRead, buffer } = await handle.read(Buffer.alloc(3), 0, 3, 6);
console.log(bytesRead, buffer, (await handle.stat()).isFile());
await handle.close();
for await (const line of (await open(file)).readLines()) console.log(line);

await writeFile(file, ["a", "b"]);
console.log(await readFile(new URL("a%20b.txt", pathToFileURL(`${folder}/`)), "utf8"));
for await (const entry of await opendir(folder)) console.log(entry.name, entry.isFile());
await rm(folder, { recursive: true });
fs.writeSync(1, `${fs.existsSync(folder)}\n`);
