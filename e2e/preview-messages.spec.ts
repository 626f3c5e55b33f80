// A previewed page can take over its port, and then say anything on it.
import fc from "fast-check";
import { expect, FOR_PREVIEWS, test } from "./support/fixtures";
import { CRASH, damaged, jsonEdits, oddPath, samples } from "./support/fuzz.js";
import { call, lastText } from "./support/model-server.js";

test.use(FOR_PREVIEWS);

const paths = fc.array(fc.oneof(oddPath, fc.constant("a.txt")), { maxLength: 3 });
const sound = fc.oneof(
  paths.map((paths) => ({ type: "file", id: 1, paths })),
  paths.map((paths) => ({ type: "go", paths, suffix: "#a" })),
  fc.constantFrom(
    { type: "entry", entry: { kind: "error", text: "Oh", place: "a.js:1" } },
    { type: "store", name: "localStorage", items: [["a", "b"]] },
    { type: "moved", suffix: "?a" },
    { type: "reply", id: 99, value: {} },
    { type: "dialog" },
  ),
);
const message = fc.oneof(
  sound,
  fc.tuple(sound, jsonEdits).map((each) => damaged(...each)),
);

const PAGE = `<script type="module">
const messages = await (await fetch("messages.json")).json();
const { postMessage } = MessagePort.prototype;
MessagePort.prototype.postMessage = function (message) {
  if (message.type === "reply") for (const each of messages.splice(0)) postMessage.call(this, each);
  postMessage.call(this, message);
};
document.body.append("Ready");
</script><a href="next.html">Next</a>`;

test("no message from a preview breaks the page, its next load or the conversation", async ({
  library,
  model,
}) => {
  const errors = [];
  library.on("pageerror", (error) => errors.push(error.message));
  const files = {
    "index.html": PAGE,
    "next.html": "Arrived",
    "a.txt": "text",
    "messages.json": JSON.stringify([
      ...samples(1000, message),
      null,
      { type: "entry", entry: { kind: "warning", text: "The last" } },
    ]),
  };
  model.script(call("preview", { path: "index.html", actions: [{ click: "Next" }] }), {
    text: "Done",
  });
  const { status } = await library.evaluate(
    async ([model, files]) =>
      (await (await fumehood.openPlayground({ model })).create({ files })).send("Go"),
    [model.options, files],
  );
  expect([status, errors]).toEqual(["done", []]);
  const report = lastText(model.requests[1]);
  expect(report).toMatch(/^Page: next.html.*Warning: The last.*Arrived/s);
  expect(report).not.toMatch(CRASH);
});
