import { expect, test } from "vitest";
import { matches } from "./matches";

const commands = [
  { name: "Notes on storage", kind: "Conversation" },
  { name: "storage.js", kind: "File" },
  { name: "Crème brûlée", kind: "Conversation" },
  { name: "Model settings", also: "key provider" },
  { name: "Storage", also: "backup" },
];
const names = (query) => matches(commands, query).map(({ name }) => name);

test.each([
  ["stor", ["Storage", "storage.js", "Notes on storage"]],
  ["  storage  NOTES ", ["Notes on storage"]],
  ["creme brulee", ["Crème brûlée"]],
  ["model key", ["Model settings"]],
  [".*", []],
  ["", ["Model settings", "Storage", "Notes on storage", "storage.js", "Crème brûlée"]],
])("%j finds %j", (query, found) => expect(names(query)).toEqual(found));
