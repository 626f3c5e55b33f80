import { expect, test } from "vitest";
import { embeddingOf, htmlSnippet, reactSnippet, withoutKeys } from "./snippet";

const plain = {
  baseURL: "/api/model",
  model: "m",
  storageKey: "",
  instructions: "",
  title: "",
  greeting: "",
  starters: "",
  theme: "system",
  launcher: false,
  workbench: false,
};

test("the plainest snippet is two lines", () => {
  expect(htmlSnippet(embeddingOf(plain), new URL("https://a.example/lib/widget.js"))).toBe(
    `<script type="module" src="https://a.example/lib/widget.js"></script>
<fumehood-agent base-url="/api/model" model="m"></fumehood-agent>`,
  );
});

test("the React snippet keeps text as text", () => {
  const choices = {
    ...plain,
    instructions: 'Say "a"\n&amp; {b}',
    launcher: true,
    accent: "#ffee00",
  };
  expect(reactSnippet(embeddingOf(choices))).toBe(`import { FumehoodAgent } from "fumehood/react";

<FumehoodAgent
  baseURL="/api/model"
  model="m"
  instructions={"Say \\"a\\"\\n&amp; {b}"}
  launcher
  style={{"--fumehood-accent":"#ffee00"}}
/>;`);
});

test.each([
  [{ baseURL: "https://me:secret@a.example/v1?code=1#x" }, { baseURL: "https://a.example/v1" }],
  [{ baseURL: "https://a.example/my%2Fstored%2Bkey/v1" }, { baseURL: "https://a.example//v1" }],
  [{ instructions: "Use my/stored+key." }, { instructions: "Use ." }],
  [{ starters: "sk-proj-0123456789abcdefgh" }, { starters: "" }],
  [{ title: "A task-management-assistant-bot" }, { title: "A task-management-assistant-bot" }],
])("keys are left out of %j", (typed, kept) => {
  expect(withoutKeys({ ...plain, ...typed }, ["my/stored+key", "a"])).toEqual({
    ...plain,
    ...kept,
  });
});
