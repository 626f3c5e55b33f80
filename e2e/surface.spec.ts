// A program that is written against a release must work in every later one. So a line of these
// snapshots may be added, with `--update-snapshots`, but never changed or removed.
import { readdirSync, readFileSync } from "node:fs";
import { declarations, memberNames } from "./support/declarations.js";
import { expect, test } from "./support/fixtures";
import { PAGES } from "./support/manual.js";

const manual = PAGES.map((page) => readFileSync(page, "utf8")).join("\n");

import { call } from "./support/model-server.js";

test("the types are those of the snapshot", () => {
  expect(declarations()).toMatchSnapshot("types.txt");
});

test("the manual names every member of the types", () => {
  const code = manual.match(/```.*?```|`[^`\n]+`/gs).join(" ");
  const named = new Set([...code.match(/\w+/g), ...code.match(/fumehood-[\w-]+/g)]);
  expect(memberNames().filter((name) => !named.has(name))).toEqual([]);
});

test("exports, attributes, styling hooks and tools are those of the snapshot", async ({
  library,
  model,
}) => {
  model.script(call("find_tools", { query: "forget recall propose read_log" }), { text: "Hello." });
  const lines = await library.evaluate(async (model) => {
    const playground = await fumehood.openPlayground({ model, storageKey: "test" });
    await (await playground.create()).send("Hi");
    await import("/lib/widget.js");
    return [
      ...Object.keys(fumehood).map((name) => `export ${name}`),
      ...customElements.get("fumehood-agent").observedAttributes.map((name) => `attribute ${name}`),
    ];
  }, model.options);
  for (const { function: tool } of model.requests[1].tools) {
    const { properties = {}, required = [] } = tool.parameters;
    lines.push(`tool ${tool.name}`);
    for (const field of Object.keys(properties))
      lines.push(`tool ${tool.name}: ${field}${required.includes(field) ? "" : "?"}`);
  }
  const source = readdirSync("src", { recursive: true })
    .filter((path) => /^(ui|widget)\/.*\.(css|tsx)$/.test(path))
    .map((path) => readFileSync(`src/${path}`, "utf8"))
    .join("");
  for (const [name] of source.matchAll(/--fumehood-[\w-]+/g)) lines.push(`variable ${name}`);
  for (const [, name] of source.matchAll(/\bpart="([\w-]+)"/g)) lines.push(`part ${name}`);
  expect([...new Set(lines)].sort().join("\n")).toMatchSnapshot("names.txt");
});
