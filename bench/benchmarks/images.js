import assert from "node:assert/strict";
import { startRegistry } from "../../e2e/support/registry.js";
import { race, summarise } from "../support/race.js";

const ROUNDS = 5;

const SHARP = 'require("sharp")("a.jpg").resize(1600).toBuffer().then(() => console.log("done"))';
const JIMP =
  'require("jimp").Jimp.read("a.jpg").then((image) => image.resize({ w: 1600 }).getBuffer("image/jpeg", { quality: 80 })).then(() => console.log("done"))';

export const title = `shrinking a 12-megapixel JPEG to 1,600 pixels; median of ${ROUNDS} rounds, and jimp once`;

export async function measure({ browser, site }) {
  const registry = await startRegistry();
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    await page.evaluate(setUp, registry.url);
    const time = (code) => async () => {
      const { ms, output } = await page.evaluate((command) => run(command), `node -e '${code}'`);
      assert.match(output, /^done/);
      return ms;
    };
    const times = await race(
      { sharp: time(SHARP), alone: () => page.evaluate(() => alone()) },
      ROUNDS,
    );
    const baseline = { name: "a canvas alone", ...times.alone, unit: "ms" };
    const target = { atMost: 3 * baseline.value, name: "3 ×" };
    const sharp = { name: "sharp in QuickJS", ...times.sharp, unit: "ms", baseline, target };
    const jimp = summarise([await time(JIMP)()]);
    return [baseline, sharp, { name: "jimp in QuickJS", ...jimp, unit: "ms", baseline: sharp }];
  } finally {
    registry.close();
  }
}

async function setUp(npm) {
  const { openPlayground, quickjs } = await import(`${location.origin}/lib/index.js`);
  const pen = new OffscreenCanvas(4000, 3000).getContext("2d");
  for (let n = 0; n < 100_000; n++) {
    pen.fillStyle = `hsl(${n % 360} 50% ${30 + (n % 41)}%)`;
    pen.fillRect((n * 7919) % 4000, (n * 104_729) % 3001, 24, 24);
  }
  const photo = await pen.canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 });
  const playground = await openPlayground({
    model: { baseURL: location.origin, name: "unused" },
    packages: { npm },
    // jimp does not finish within the usual limits.
    sandboxes: [quickjs({ timeMs: 900_000, memoryBytes: 2 ** 30 })],
  });
  const files = { "a.jpg": new Uint8Array(await photo.arrayBuffer()) };
  const { shell } = await playground.create({ files });

  globalThis.run = async (command) => {
    const start = performance.now();
    const options = { signal: new AbortController().signal, onOutput() {} };
    const { stdout, stderr } = await shell.run(command, options);
    return { ms: performance.now() - start, output: stdout + stderr };
  };
  globalThis.alone = async () => {
    const start = performance.now();
    const small = new OffscreenCanvas(1600, 1200).getContext("2d");
    small.imageSmoothingQuality = "high";
    small.drawImage(await createImageBitmap(photo), 0, 0, 1600, 1200);
    await small.canvas.convertToBlob({ type: "image/jpeg", quality: 0.8 });
    return performance.now() - start;
  };
  await run("npm install jimp");
}
