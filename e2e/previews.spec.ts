// The `preview` tool and the app's viewer, with the built library and real frames.
import { test as base, expect } from "./support/fixtures";
import { call } from "./support/model-server.js";

const test = base.extend({
  /** Has a scripted model call the tool, and gives its result. */
  preview: async ({ library, model }, use) => {
    await use((files, actions, path = Object.keys(files)[0]) => {
      model.script(call("preview", { path, actions }), { text: "Done" });
      return runTurn(library, model, files);
    });
  },
});

function runTurn(page, model, files) {
  return page.evaluate(
    async ([model, files]) => {
      window.playground ??= await fumehood.openPlayground({ model });
      for (const [path, data] of Object.entries(files)) {
        if (Array.isArray(data)) files[path] = new Uint8Array(data);
      }
      window.conversation = await playground.create({ files });
      const { status } = await conversation.send("Go");
      const events = await conversation.events();
      const { output, failed } = events.find(({ type }) => type === "tool_result");
      return { status, output, failed };
    },
    [model.options, files],
  );
}

const picture = (width) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="5"></svg>`;

const TODO = {
  "todo/index.html":
    '<!doctype html><title>Todo</title><link rel="icon" href="/vite.svg"><div id="root"></div><script type="module" src="/src/main.tsx"></script>',
  "todo/src/main.tsx": `import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import App from "./App";
import "./index.css";
createRoot(document.getElementById("root")!).render(<StrictMode><App /></StrictMode>);`,
  "todo/src/App.tsx": `import seed, { first } from "./seed.json";
import logo from "@/logo.svg";
import type { Item } from "./types";
export default function App() {
  const [items, setItems] = React.useState<Item[]>(JSON.parse(localStorage.items ?? "null") ?? [first, seed.second]);
  const [text, setText] = React.useState("");
  React.useEffect(() => localStorage.setItem("items", JSON.stringify(items)), [items]);
  return <>
    <img src={logo} alt="Logo" /><img src="/banner.svg" alt="Banner" />
    <h1>{items.length} left</h1>
    <form onSubmit={(event) => { event.preventDefault(); setItems([...items, text]); setText(""); }}>
      <input placeholder="New item" required value={text} onChange={(event) => setText(event.target.value)} />
      <button>Add</button>
    </form>
    {items.map((item) => <p key={item}>{item} <button onClick={() => setItems(items.filter((other) => other !== item))}>Delete</button></p>)}
  </>;
}`,
  "todo/src/seed.json": '{ "first": "Milk", "second": "</script><!--" }',
  "todo/src/index.css": "h1 { text-transform: uppercase }",
  "todo/src/logo.svg": picture(11),
  "todo/public/banner.svg": picture(22),
};

test("a Vite project runs, and can be typed into and clicked", async ({ preview, library }) => {
  const { output, failed } = await preview(TODO, [
    { click: "Add" },
    { type: "Eggs", into: "New item" },
    { press: "Enter" },
    { click: "Delete #1" },
  ]);
  expect(output).toBe(
    `Page: todo/index.html, titled "Todo"
1. Clicked "Add". The form was not submitted. "New item": Please fill out this field.
2. Typed "Eggs" into "New item".
3. Pressed "Enter".
4. Clicked "Delete #1".
No errors.

Visible text:
2 LEFT
Add
</script><!-- Delete
Eggs Delete

Controls:
text "New item"
button "Add"
button "Delete"
button "Delete #2"

Pictures:
img "Logo" 11×5
img "Banner" 22×5`,
  );
  expect(failed).toBe(false);
  expect(library.frames()).toHaveLength(1);
});
