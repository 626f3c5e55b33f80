import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import zlib from "node:zlib";

const sum = (bytes) => `${bytes.length} ${createHash("md5").update(bytes).digest("hex")}`;
const text = Array.from({ length: 40_000 }, (_, n) => `row ${(n * 7919) % 10_007} é`).join("\n");
const attempt = (act) => {
  try {
    console.log(`${act()}`);
  } catch ({ name, code, errno, message }) {
    console.log(name, code, errno, message);
  }
};

for (const [pack, unpack] of [
  ["gzip", "gunzip"],
  ["gzip", "unzip"],
  ["deflate", "unzip"],
  ["deflate", "inflate"],
  ["deflateRaw", "inflateRaw"],
]) {
  for (const input of ["", text]) {
    const packed = zlib[`${pack}Sync`](input, { level: 9 });
    console.log(pack, packed.length < 200_000, sum(await promisify(zlib[unpack])(packed)));
  }
}

// Made by GNU gzip, with a name in its header.
const hello = Buffer.from("H4sICAAAAAAAA2EAy0jNycnnAgAgMDo2BgAAAA==", "base64");
const changed = (at) => Buffer.from(hello).fill(1, at, at + 1);
attempt(() => zlib.gunzipSync(Buffer.concat([hello, hello, Buffer.alloc(9)])));
attempt(() => zlib.gunzipSync(Buffer.concat([hello, Buffer.from("more")])));
attempt(() => zlib.gunzipSync(hello.subarray(0, 18)));
attempt(() => zlib.gunzipSync(hello.subarray(0, 18), { finishFlush: zlib.constants.Z_SYNC_FLUSH }));
attempt(() => zlib.gunzipSync(changed(21)));
attempt(() => zlib.gunzipSync(changed(25)));
attempt(() => zlib.inflateSync(hello));
attempt(() => zlib.gunzipSync(hello, { maxOutputLength: 3 }));
attempt(() => zlib.gzipSync("a", { level: 10 }));
attempt(() => zlib.deflateSync("hello hello").toString("hex"));
attempt(() => zlib.crc32("lo", zlib.crc32("hel")));

const dictionary = Buffer.from("hello world");
const short = zlib.deflateSync("hello world!", { dictionary });
attempt(() => zlib.inflateSync(short, { dictionary }));
attempt(() => zlib.inflateSync(short));
const followed = Buffer.concat([zlib.deflateSync("a"), hello]);
console.log(zlib.inflateSync(followed, { info: true }).engine.bytesWritten);

const gzip = zlib.createGzip();
const parts = Readable.from(text.match(/.{1,9000}/gs));
console.log(sum(await buffer(parts.pipe(gzip).pipe(new zlib.Gunzip()))), gzip.bytesWritten);
await buffer(zlib.createGunzip().end(changed(21))).catch(({ code }) => console.log(code));

const flushed = zlib.createDeflateRaw();
flushed.write("so far");
await new Promise((done) => flushed.flush(done));
attempt(() => zlib.inflateRawSync(flushed.read(), { finishFlush: zlib.constants.Z_SYNC_FLUSH }));
flushed.close();
