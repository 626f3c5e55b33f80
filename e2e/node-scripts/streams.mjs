import { createReadStream, createWriteStream, readFileSync } from "node:fs";
import { PassThrough, Readable, Transform, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { finished, pipeline } from "node:stream/promises";

const upper = new Transform({
  transform: (chunk, _encoding, done) => done(null, String(chunk).toUpperCase()),
});
await pipeline(Readable.from(["é,1\n", "b,2\n"]), upper, createWriteStream("out.csv"));
const log = createWriteStream("out.csv", { flags: "a" });
log.write("c,");
await finished(log.end("3\n"));
console.log(readFileSync("out.csv", "utf8"), log.bytesWritten);

for await (const chunk of createReadStream("out.csv", {
  encoding: "utf8",
  highWaterMark: 1,
  end: 3,
}))
  console.log([chunk]);
console.log(await text(createReadStream("out.csv", { start: 5 }).pipe(new PassThrough())));
console.log(
  await Readable.from([1, 2, 3])
    .map((n) => n * 2)
    .toArray(),
);

await pipeline(
  Readable.from([{ n: 1 }, { n: 2 }]),
  async function* (rows) {
    for await (const row of rows) yield row.n;
  },
  new Writable({
    objectMode: true,
    write(n, _encoding, done) {
      console.log(n);
      done();
    },
  }),
);
await pipeline(createReadStream("missing"), new PassThrough()).catch((error) =>
  console.log(error.message),
);
createWriteStream("no/folder").on("error", (error) => console.log(error.code));
