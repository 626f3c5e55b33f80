import { playing, type Starter } from "../starter";

const BRIEF = `# Packing list

- Start with the things in items.json.
- I can add a thing, and tick things off.
- Show how many are left to pack.
`;

const ITEMS = ["Passport", "Charger", "Raincoat", "Toothbrush"];

const APP = `import { useState } from "react";
import { createRoot } from "react-dom/client";
import names from "./items.json";

function App() {
  const [items, setItems] = useState(names.map((name) => ({ name, packed: false })));
  const [draft, setDraft] = useState("");
  const left = items.filter(({ packed }) => !packed).length;

  function add(event: React.FormEvent) {
    event.preventDefault();
    if (draft.trim()) setItems([...items, { name: draft.trim(), packed: false }]);
    setDraft("");
  }

  const toggle = (at: number) =>
    setItems(items.map((item, index) => (index === at ? { ...item, packed: !item.packed } : item)));

  return (
    <main>
      <h1>Packing list</h1>
      <p>{left} left to pack</p>
      <form onSubmit={add}>
        <input aria-label="New thing" value={draft} onChange={(e) => setDraft(e.target.value)} />
        <button>Add</button>
      </form>
      {items.map(({ name, packed }, index) => (
        <label key={index}>
          <input type="checkbox" checked={packed} onChange={() => toggle(index)} /> {name}
        </label>
      ))}
    </main>
  );
}

createRoot(document.getElementById("root")!).render(<App />);
`;

const PAGE = `<!doctype html>
<html lang="en">
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width" />
  <title>Packing list</title>
  <style>
    body { margin: 0; background: #f6f4ef; color: #26241f; font: 15px system-ui, sans-serif; }
    main { max-width: 360px; margin: 24px auto; padding: 0 16px; accent-color: #b4541b; }
    form { display: flex; gap: 8px; margin-bottom: 8px; }
    form * { padding: 8px 14px; border: 1px solid #cfc9bb; border-radius: 8px; font: inherit; }
    form input { flex: 1; min-width: 0; }
    button { background: #b4541b; color: white; }
    label { display: block; padding: 10px 0; border-bottom: 1px solid #e4dfd3; }
    label:has(:checked) { color: #6f6a5e; text-decoration: line-through; }
  </style>
  <div id="root"></div>
  <script type="module" src="./app.tsx"></script>
</html>
`;

const actions = [
  { type: "Sunscreen", into: "New thing" },
  { click: "Add" },
  { click: "Passport" },
  { click: "Charger" },
];

function answer(results: string[]): string | undefined {
  const seen = results.at(-1) ?? "";
  const [left] = /\d+ left to pack/.exec(seen) ?? [];
  if (!left || !seen.includes("Sunscreen")) return undefined;
  return `**The app works.** I added a thing and ticked two off, and it then said “${left}”. Try it in [index.html](index.html), where you can also download it as one file.`;
}

export default {
  files: { "brief.md": BRIEF, "items.json": `${JSON.stringify(ITEMS, null, 2)}\n` },
  request: "Build the small app that brief.md describes, and check that it works.",
  script: playing(
    [
      { text: "I'll read the brief.", call: { name: "read_file", input: { path: "brief.md" } } },
      {
        text: "One React component will do.",
        call: { name: "write_file", input: { path: "app.tsx", content: APP } },
      },
      {
        text: "And a page for it.",
        call: { name: "write_file", input: { path: "index.html", content: PAGE } },
      },
      {
        text: "Now I'll use it as you would.",
        call: { name: "preview", input: { path: "index.html", actions } },
      },
    ],
    answer,
  ),
} satisfies Starter;
