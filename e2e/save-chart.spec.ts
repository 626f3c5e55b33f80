// Code saves a chart for a report.
import { documented } from "./support/manual.js";
import { expect, test, testInNode } from "./support/sandbox";

const START = `
  import { saveChart, writeTable } from "fumehood:data";
  await writeTable("out/sales.csv", [{ Region: "North", Sum: 3 }, { Region: "South", Sum: 5 }]);
  const encoding = { x: { field: "Region" }, y: { field: "Sum", type: "quantitative" } };
  const spec = { data: { url: "out/sales.csv" }, mark: "bar", encoding };`;

testInNode("a chart is saved as SVG, from data that the run has written", async ({ runAll }) => {
  const [saved, refused] = await runAll([
    `${START}
    fs.writeFileSync("out/a.vl.json", JSON.stringify({ ...spec, data: { url: "sales.csv" } }));
    const sizes = await Promise.all([
      saveChart("a.svg", "out/a.vl.json"),
      saveChart("new/b.svg", spec),
      saveChart("dark.svg", { ...spec, background: "#111", encoding: { ...encoding, shape: encoding.x } }),
    ]);
    console.log(JSON.stringify(sizes[0]));`,
    `for (const given of [
      ["c.png", spec],
      ["out/a.vl.json", "c.svg"],
      ["c.svg", "none.vl.json"],
      ["c.svg", { ...spec, data: { url: "none.csv" } }],
      ["c.svg", { ...spec, encoding: { x: { field: "Nope" } } }],
      ["c.svg"],
      ["c.svg", spec, { scale: 2 }],
    ]) await saveChart(...given).catch((error) => console.log(error.message));`,
  ]);
  const files = Object.fromEntries(saved.files);
  const { width, height } = JSON.parse(saved.stdout);
  expect(files["a.svg"]).toContain(`<rect width="${width}" height="${height}" fill="white"/>`);
  expect(files["a.svg"]).toMatch(/fill="#2b2d31"[^>]*>South</);
  expect(files["a.svg"]).not.toContain("currentColor");
  expect(files["new/b.svg"]).toBe(files["a.svg"]);
  expect(files["dark.svg"]).toMatch(/fill="#d7d9dd"[^>]*>South</);
  expect(saved.stderr).toMatch(/\[dark.svg: shape dropped/);
  expect(refused.files).toEqual([]);
  expect(refused.stdout.trim().split("\n")).toEqual(
    [
      /PNG needs a browser.*\.svg/,
      /a .png or .svg path and then the chart/,
      /ENOENT.*none.vl.json/,
      /"none.csv", is not a workspace file/,
      /no field "Nope"/,
      /specification is an object/,
      /no options/,
    ].map((message) => expect.stringMatching(message)),
  );
});

test("a PNG is sharp, and on white in the dark", async ({ library, run }) => {
  await library.emulateMedia({ colorScheme: "dark" });
  const { stdout } = await run(`${START.replace("saveChart, ", "")}
    fs.writeFileSync("revenue.vl.json", JSON.stringify(spec));
    ${documented("docs/viewers.md", "js")[0]}
    console.log(JSON.stringify({ width, height, png: fs.readFileSync("revenue.png", "base64") }));`);
  const { width, height, png } = JSON.parse(stdout);
  const seen = await library.evaluate(async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const colours = new Set(new Uint32Array(data.buffer));
    const has = { bar: colours.has(0xff8d9c1a), ink: colours.has(0xff312d2b) };
    return { size: [image.width, image.height], corner: [...data.slice(0, 4)], ...has };
  }, png);
  const corner = [255, 255, 255, 255];
  expect(seen).toEqual({ size: [3 * width, 3 * height], corner, bar: true, ink: true });
});

test("a PNG is refused if its letters would be empty boxes", async ({ runAll }) => {
  const [{ stdout, files }] = await runAll([
    `${START}
    await saveChart("a.png", { ...spec, title: "Москва" });
    // A letter of Tangut's, which no system has a font for unless one was added.
    await saveChart("b.png", { ...spec, title: "\\u{18d00}" }).catch((error) => console.log(error.message));`,
  ]);
  expect(stdout).toContain('no font for "\u{18d00}"');
  expect(files.map(([path]) => path).filter((path) => path.endsWith("png"))).toEqual(["a.png"]);
});
