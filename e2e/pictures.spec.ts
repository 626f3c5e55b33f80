// The model sees what it has made.
import { expect, test } from "./support/app";
import { FOR_PREVIEWS } from "./support/fixtures";
import { call } from "./support/model-server.js";

test.use({ ...FOR_PREVIEWS, colorScheme: "dark" });

const write = (path, content) => call("write_file", { path, content });

/** What the last call of each turn gave, with its picture's size and its colour at two places. */
async function resultOf(app, model, ...steps) {
  const text = `Done ${model.requests.length}.`;
  model.script(...steps, { text });
  await app.say("Look");
  await expect(app.chat.getByText(text)).toBeVisible();
  const { messages } = model.requests.at(-1);
  const output = messages.findLast(({ role }) => role === "tool").content;
  const url = [messages.at(-1).content].flat().find((part) => part.image_url)?.image_url.url;
  if (!url) return { output };
  const seen = await app.page.evaluate(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, 0, 0);
    const at = (x, y) => context.getImageData(x, y, 1, 1).data.slice(0, 3).join();
    return { width, height, corner: at(1, 1), middle: at(width / 2, height / 2) };
  }, url);
  return { output, ...seen };
}

test("read_file gives a chart or an SVG as source and as a picture", async ({ app, model }) => {
  const read = (path, content) =>
    resultOf(app, model, write(path, content), call("read_file", { path }));
  const chart = JSON.stringify({ data: { values: [{}] }, mark: "rect", width: 90, height: 90 });
  await app.start();
  expect(await read("a.vl.json", chart)).toMatchObject({
    output: `${chart}\n[Its picture comes with the next message.]`,
    corner: "255,255,255",
    middle: "26,156,141",
  });
  const svg = '<svg viewBox="0 0 4 2"><circle cx="2" cy="1" r="1" fill="red"/></svg>';
  expect(await read("a.svg", svg)).toMatchObject({ corner: "255,255,255", middle: "255,0,0" });
  expect(await read("b.svg", "<svg><g>")).toEqual({
    output: "<svg><g>\n[It cannot be drawn. It is not well-formed SVG.]",
  });
  expect((await read("b.vl.json", "{}")).output).toBe(
    '{}\n[It cannot be drawn. It has no "mark".]',
  );
});

test("preview gives a picture of the page after its actions, or says why not", async ({
  app,
  model,
}) => {
  const look = (html, actions) =>
    resultOf(
      app,
      model,
      write("index.html", html),
      call("preview", { path: "index.html", actions, picture: true }),
    );
  await app.start();
  const page = `<body style="margin:0;background:blue"><button style="margin:20px" onclick="box.style.background='red'">Paint</button>
    <div id="box" style="height:3000px"></div>`;
  const seen = await look(page, [{ click: "Paint" }]);
  expect(seen).toMatchObject({ width: 1024, height: 2000, corner: "0,0,255", middle: "255,0,0" });
  expect(seen.output).toMatch(/No errors.*pixels 0 to 2000 of 30\d\d.*not a screenshot/s);

  const forged = `Hello<script>HTMLCanvasElement.prototype.toBlob = (give) => give(new Blob(["<svg/>"]))</script>`;
  expect(await look(forged)).toEqual({
    output: expect.stringMatching(/No picture could be made.*Hello/s),
  });
});
