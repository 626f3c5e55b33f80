import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures";

/** `run` gives what code printed, and `look` an image's size and the colours in its corners. */
test.beforeEach(({ library }) =>
  library.evaluate(async () => {
    async function draw(type, colours, width = 1600, height = 800) {
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      for (const [at, colour] of colours.entries()) {
        pen.fillStyle = colour;
        pen.fillRect(((at % 2) * width) / 2, ((at >> 1) * height) / 2, width / 2, height / 2);
      }
      return new Uint8Array(await (await pen.canvas.convertToBlob({ type })).arrayBuffer());
    }
    const bytes = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));
    const colours = ["#f00", "#0f0", "#00f", "#000"];
    const jpeg = await draw("image/jpeg", colours);
    const turned = "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    const exif = bytes(`\xff\xd8\xff\xe1\0\x22Exif\0\0${turned}`);
    const logo = await draw("image/png", ["#f00", "#0f0", "#00f"], 40, 20);
    const huge = logo.slice();
    huge.set([0, 0, 0x30, 0, 0, 0, 0x30, 0], 16);
    const files = {
      "a.jpg": jpeg,
      "cut.jpg": jpeg.slice(0, jpeg.length / 2),
      "huge.png": huge,
      "huge.gif": bytes("GIF89a\x01\0\x01\0\0\0\0,\0\0\0\0\0\x30\0\x30\0"),
      "turned.webp": bytes(`RIFF\0\0\0\0WEBPVP8X\n\0\0\0${"\0".repeat(10)}EXIF\x1a\0\0\0${turned}`),
      "a.webp": await draw("image/webp", colours),
      "photos/turned.jpg": new Uint8Array([...exif, ...jpeg.subarray(2)]),
      "photos/logo.png": logo,
      "photos/phone.heic": bytes("\0\0\0\x18ftypheic\0\0\0\0"),
    };
    const sandbox = await fumehood.quickjs().create();
    await sandbox.run({ files, code: 'import sharp from "sharp"' });
    window.run = async (code) => {
      const result = await sandbox.run({ code });
      Object.assign(files, result.files);
      return result.stdout + result.stderr;
    };
    window.look = async (path) => {
      const image = await createImageBitmap(new Blob([files[path]]));
      const { width, height } = image;
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      pen.drawImage(image, 0, 0);
      const corners = [0, 1, 2, 3].map((at) => {
        const { data } = pen.getImageData((at % 2) * (width - 1), (at >> 1) * (height - 1), 1, 1);
        return data[3]
          ? [...data.subarray(0, 3)].map((part) => "048f"[part >> 6]).join("")
          : "clear";
      });
      return `${width}x${height} ${corners.join(" ")}`;
    };
  }),
);

const run = (library, code) => library.evaluate((code) => run(code), code);
const look = (library, path) => library.evaluate((path) => look(path), path);

test("the skill's example turns a photo upright, keeps transparency and names HEIC", async ({
  library,
}) => {
  const skill = readFileSync("src/features/memory/built-in/images/SKILL.md", "utf8");
  const printed = await run(library, /```js\n(.*?)```/s.exec(skill)[1]);
  expect(printed).toContain("Not done: photos/phone.heic: This image is HEIC");
  expect(await look(library, "small/turned.jpg")).toBe("400x800 00f f00 000 0f0");
  expect(await look(library, "small/logo.png")).toBe("40x20 f00 0f0 00f clear");
  expect(await run(library, 'fs.readFileSync("small/turned.jpg").includes("Exif")')).toBe(
    "false\n",
  );
});

test("each step does what sharp's does", async ({ library }) => {
  for (const [steps, expected, path = "a.jpg"] of [
    ["resize(100)", "100x50 f00 0f0 00f 000", "a.webp"],
    ["resize(60, 60)", "60x60 f00 0f0 00f 000"],
    ['resize(60, 60, { fit: "outside" })', "120x60 f00 0f0 00f 000"],
    ['resize(60, 60, { fit: "contain", background: "white" })', "60x60 fff fff fff fff"],
    ["rotate(-90).resize(null, 100)", "50x100 0f0 000 f00 00f"],
    ["flip()", "1600x800 00f 000 f00 0f0"],
    ["flop()", "1600x800 0f0 f00 000 00f"],
    ["extract({ left: 900, top: 300, width: 10, height: 200 })", "10x200 0f0 0f0 000 000"],
    ["resize(40).greyscale()", "40x20 000 888 000 000"],
    ['flatten({ background: "white" }).jpeg()', "40x20 f00 0f0 00f fff", "photos/logo.png"],
  ]) {
    await run(library, `fs.writeFileSync("out", await sharp("${path}").${steps}.toBuffer())`);
    expect(await look(library, "out"), steps).toBe(expected);
  }
  const all = 'Promise.all(["a.jpg", "photos/turned.jpg"].map((path) => sharp(path).metadata()))';
  expect(await run(library, `(await ${all}).map(({ width }) => width).join()`)).toContain(
    "1600,800",
  );
});

test("the manual's example", async ({ library }) => {
  const [, code] = /```js\n(.*?)```/s.exec(readFileSync("docs/making.md", "utf8"));
  await run(library, `fs.copyFileSync("a.jpg", "photo.jpg"); ${code}`);
  expect(await look(library, "photo.webp")).toBe("800x400 f00 0f0 00f 000");
});

test("what it cannot do right is refused by name", async ({ library }) => {
  for (const [code, message] of [
    ['sharp("photos/logo.png").toFile("b.jpg")', "transparent parts"],
    ['sharp("huge.png").metadata()', "12288 × 12288 pixels needs"],
    ['sharp("huge.gif").metadata()', "12288 × 12288 pixels needs"],
    ['sharp("a.jpg").resize(16000).toBuffer()', "memory limit"],
    ['sharp("a.jpg").resize(20000, 1).toBuffer()', "each side must be"],
    ['sharp("cut.jpg").toBuffer()', "cut.jpg: The image is damaged"],
    ['sharp("turned.webp").toBuffer()', "stored turned"],
    ['sharp(Buffer.from("<svg/>")).toBuffer()', "is SVG"],
    ['sharp("none.jpg").toBuffer()', "ENOENT"],
    ['sharp("a.jpg").toFile("./a.jpg")', "same file"],
    ['sharp("a.jpg").toFile("b.tiff")', "no way to write tiff"],
    ['sharp("a.jpg").blur(2)', "no blur()"],
    ['sharp("a.jpg").jpeg({ mozjpeg: true })', "no option mozjpeg"],
    ['sharp("a.jpg").flatten({ background: "whit" }).toBuffer()', "whit is not a colour"],
    [
      'sharp("a.jpg").extract({ left: 1599, top: 0, width: 2, height: 2 }).toBuffer()',
      "not inside",
    ],
  ])
    expect(await run(library, `await ${code}`), code).toContain(message);
});
