import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

function outcome(action) {
  try {
    return action();
  } catch (error) {
    return error.code;
  }
}

fs.writeFileSync("a", "abc");
fs.writeFileSync("b", "", { mode: 0o600 });
const real = [fs.realpathSync.native("a"), await promisify(fs.realpath.native)("a")];
console.log(
  real.map((each) => each === path.resolve("a")),
  fs.readdirSync(".", "buffer"),
);
console.log(
  Buffer.isBuffer(fs.realpathSync("a", "buffer")),
  outcome(() => fs.realpathSync.native("z")),
);

const [a, b] = ["a", "b"].map((name) => fs.statSync(name));
console.log(Math.abs(Date.now() - a.mtime) < 60_000, a.ino === b.ino, b.mode.toString(8));
console.log(
  (a.mode & fs.constants.S_IFMT) === fs.constants.S_IFREG,
  fs.statSync("a", { bigint: true }).size,
);
console.log(outcome(() => fs.accessSync("a", fs.constants.X_OK)));
fs.chmodSync("a", "755");
fs.utimesSync("a", 5, new Date(7000));
fs.renameSync("a", "c");
const { atimeMs, mtime, mode } = fs.statSync("c");
console.log(atimeMs, mtime, mode.toString(8), fs.accessSync("c", fs.constants.X_OK));

const log = fs.openSync("log", "w+");
fs.writeSync(log, "1");
fs.renameSync("log", "old");
fs.writeFileSync("log", "new");
fs.writeSync(log, "2");
console.log(fs.readFileSync("log", "utf8"), fs.readFileSync("old", "utf8"));
console.log(await promisify(fs.read)(log, Buffer.alloc(2), 0, 2, 0));
console.log(outcome(() => fs.readSync(log, Buffer.alloc(2), 0, 5, 0)));

console.log(outcome(() => fs.cpSync("c", "b", { force: false, errorOnExist: true })));
await fs.promises.cp("c", "d", { filter: async () => false });
const aborted = fs.promises.writeFile("d", "", { signal: AbortSignal.abort() });
console.log(await aborted.catch(({ name }) => name), fs.existsSync("d"));

const appended = fs.openSync("appended", "a+");
fs.writeSync(appended, "abc");
console.log(fs.readSync(appended, Buffer.alloc(3)));
fs.closeSync(appended);
fs.rmSync("appended");
