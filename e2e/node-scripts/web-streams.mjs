import buffer from "node:buffer";
import { Duplex, PassThrough, Readable, Writable } from "node:stream";
import consumers from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import web from "node:stream/web";
import { gunzipSync } from "node:zlib";

const bytes = Uint8Array.of(33);
const blob = new Blob(["hé", bytes, new Blob([bytes.buffer]), 5], { type: "Text/Plain" });
bytes[0] = 0;
console.log(
  blob,
  await blob.text(),
  await blob.slice(-3, -1).text(),
  new Uint8Array(await blob.arrayBuffer()),
);
const file = new File([blob], "a.txt", { lastModified: 7 });
console.log(file, `${file}`, file instanceof Blob, buffer.Blob === Blob, buffer.File === File);
console.log(await structuredClone({ blob }).blob.text(), await consumers.blob(blob.stream()));
console.log(web.ReadableStream === ReadableStream, ReadableStream.name, `${new WritableStream()}`);

const upper = () =>
  new TransformStream({ transform: (text, to) => to.enqueue(text.toUpperCase()) });
const [left, right] = ReadableStream.from(["é\ud83d", "\ude00", "z"])
  .pipeThrough(new TextEncoderStream())
  .pipeThrough(new CompressionStream("gzip"))
  .tee();
console.log(`${gunzipSync(await consumers.buffer(left))}`);
const unpacked = right.pipeThrough(new DecompressionStream("gzip"));
console.log(
  await consumers.text(unpacked.pipeThrough(new TextDecoderStream()).pipeThrough(upper())),
);
await consumers
  .text(blob.stream().pipeThrough(new DecompressionStream("deflate")))
  .catch(() => console.log("damaged"));

const { value } = await blob.stream().getReader({ mode: "byob" }).read(new Uint8Array(2));
console.log(value);

const log = () => new WritableStream({ write: (chunk) => console.log(`${chunk}`) });
await pipeline(Readable.fromWeb(new Blob(["é"]).stream()), Writable.fromWeb(log()));
await pipeline(Readable.from(["a", "b"]), upper(), log());
const through = new PassThrough();
const [, copied] = await Promise.all([
  Readable.toWeb(Readable.from(["c", "d"])).pipeTo(Writable.toWeb(through)),
  consumers.text(through),
]);
console.log(
  copied,
  await consumers.text(blob.stream().pipeThrough(Duplex.toWeb(new PassThrough()))),
);
const failing = new ReadableStream({ pull: (controller) => controller.error(new Error("no")) });
await consumers.text(Readable.fromWeb(failing)).catch(({ message }) => console.log(message));
