import { expect, test } from "vitest";
import type { EventOf } from "../log/events";
import { describeCall } from "./chat/describe-call";
import { endingOf } from "./chat/ending";
import { labeller } from "./labels";

test("an exact key comes first, and then the most specific pattern", () => {
  const label = labeller({
    "Read {path}": "Lire {path}",
    "Read {path}, page {count}": "Page {count} de {path}",
    "Read the log": "Lire le journal",
    "{some} files": "des fichiers",
    "{count} files": "{count} fichiers",
  });
  expect(label("Read the log")).toBe("Lire le journal");
  expect(label("Read a.pdf")).toBe("Lire a.pdf");
  expect(label("Read a.pdf, page 2")).toBe("Page 2 de a.pdf");
  expect(label("1,200 files")).toBe("1,200 fichiers");
  expect(label("Add files")).toBe("des fichiers");
  expect(label("Do not Read this")).toBe("Do not Read this");
});

test("keys and values are text, whatever marks they hold", () => {
  const label = labeller({ "Delete {path}? (.*)": "{path}, {path} {other}" });
  expect(label("Delete $& {path}? (.*)")).toBe("$& {path}, $& {path} {other}");
  expect(label("Delete a (b)")).toBe("Delete a (b)");
  expect(label("constructor")).toBe("constructor");
});

test("a function gets the count as a number, and English stands in if it fails", () => {
  const label = labeller({
    "{count} rows in {name}": (values) => JSON.stringify(values),
    "{count} notes": () => {
      throw new Error("No");
    },
    "{count} steps": () => 3 as never,
    Send: () => "",
  });
  expect(label("1,200 rows in 7")).toBe('{"count":1200,"name":"7"}');
  for (const text of ["No rows in 7", "2 notes", "2 steps", "Send"]) expect(label(text)).toBe(text);
});

test("a pattern does not take a named key, nor what the model wrote", () => {
  const label = labeller({ "{text}": "§" });
  const title = (name: string, input: unknown) =>
    describeCall({ name, input } as EventOf<"tool_request">, label).title;
  expect(label("title", "Assistant")).toBe("Assistant");
  expect(title("read_file", { path: "a" })).toBe("§");
  expect(title("run_js", { purpose: "Read a" })).toBe("Read a");
  expect(title("shell", { command: "ls" })).toBe("ls");
});

test("a key for another person's name leaves the user's own stop alone", () => {
  const label = labeller({ "{name} stopped this turn.": "Arrêté par {name}." });
  const stopped = { status: "stopped", text: "" } as Parameters<typeof endingOf>[0];
  expect(endingOf(stopped, label, "Ada")).toBe("Arrêté par Ada.");
  expect(endingOf(stopped, label)).toBe("You stopped this turn.");
});
