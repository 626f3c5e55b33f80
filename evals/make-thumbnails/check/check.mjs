// It decodes PNG itself, so that it also runs where there is no sharp.
import assert from "node:assert/strict";
import fs from "node:fs";
import { inflateSync } from "node:zlib";

function decode(file) {
  const [width, height] = [file.readUInt32BE(16), file.readUInt32BE(20)];
  const size = { 2: 3, 6: 4 }[file[25]];
  assert.ok(file.toString("latin1", 1, 4) === "PNG" && size, "It is not a PNG in full colour.");
  const chunks = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at))
    if (file.toString("latin1", at + 4, at + 8) === "IDAT")
      chunks.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  const data = inflateSync(Buffer.concat(chunks));
  const stride = 1 + width * size;
  const byte = (x, y) => (x < 0 || y < 0 ? 0 : data[y * stride + 1 + x]);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width * size; x++) {
      const near = [byte(x - size, y), byte(x, y - 1), byte(x - size, y - 1)];
      const [left, up, corner] = near;
      const miss = (value) => Math.abs(left + up - corner - value);
      const [paeth] = near.sort((a, b) => miss(a) - miss(b));
      data[y * stride + 1 + x] += [0, left, up, (left + up) >> 1, paeth][data[y * stride]];
    }
  function colour(x, y) {
    if (size === 4 && byte(x * size + 3, y) < 128) return "clear";
    return ["red", "green", "blue"].filter((_, at) => byte(x * size + at, y) > 128).join();
  }
  return [width, height, colour(5, 5), colour(width - 5, 5), colour(width - 5, height - 5)];
}

for (const [name, expected] of Object.entries({
  field: [120, 80, "red", "green", "blue"],
  tower: [80, 120, "green", "red", "green"],
  logo: [60, 40, "clear", "green", "blue"],
}))
  assert.deepEqual(
    [name, ...decode(fs.readFileSync(`thumbnails/${name}.png`))],
    [name, ...expected],
  );
console.log("checked");
