import { quickjs } from "/lib/index.js";

const LEVELS = ["INFO", "WARN", "DEBUG"];
let file;
let sandbox;

/** A log of that many bytes, with a few errors in it. */
function makeLog(size) {
  const bytes = new Uint8Array(size);
  const encoder = new TextEncoder();
  for (let [n, end] = [0, 0]; end < size; n++) {
    const level = n % 100_000 === 7 ? "ERROR" : LEVELS[n % 3];
    const line = `2026-03-25 ${level} request ${n} from Müller took ${n % 977}ms at /api/items/${n % 89}\n`;
    end += encoder.encodeInto(line, bytes.subarray(end)).written || 1;
  }
  bytes[size - 1] = 10;
  return bytes;
}

/** With `size`, gets ready. With a command, runs it; the first one hands the file over. */
export default async function ({ size, command }) {
  if (size) {
    file = makeLog(size);
    // Enough for node to hold the file as lines.
    sandbox = await quickjs({ memoryBytes: 1024 * 2 ** 20, timeMs: 120_000 }).create();
    await sandbox.run({ command: "true" });
    return;
  }
  const began = performance.now();
  const { stdout, stderr } = await sandbox.run({ command, files: file ? { log: file } : {} });
  file = undefined;
  return { elapsed: performance.now() - began, printed: stdout + stderr };
}
