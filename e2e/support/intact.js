import { expect } from "vitest";
import { chatView } from "../../src/log/chat";
import { forkTreeOf } from "../../src/log/fork-tree";

/** It can be shown, it takes another turn at a strict server, and its export opens again. */
export async function expectIntact(playground, conversation, model) {
  model.clear();
  model.script({ text: "Still here." });
  const { status, text, error } = await conversation.send("Again");
  expect({ status, text, error }).toEqual({ status: "done", text: "Still here." });

  const events = await conversation.events();
  chatView(events);
  forkTreeOf([{ id: conversation.id, title: "", events }]);
  expect(await conversation.exportTrace({ content: true })).not.toMatch(/"intValue":"(?!-?\d+")/);
  const copy = await playground.import(await conversation.export());
  expect(await copy.files.list()).toEqual(await conversation.files.list());
  for (const path of await copy.files.list()) await copy.files.read(path);
}
