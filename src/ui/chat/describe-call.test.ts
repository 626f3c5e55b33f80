import { expect, test } from "vitest";
import type { EventOf } from "../../log/events";
import { describeCall } from "./describe-call";

const python = (input: unknown) =>
  describeCall({ name: "run_python", input } as EventOf<"tool_request">);

test("a Python call that installs shows that, and not the code that it does not run", () => {
  expect(python({ install: ["openpyxl", "six"], code: "1", purpose: "Read" })).toMatchObject({
    title: "Install openpyxl, six",
    source: { code: "pip install openpyxl six", language: "sh" },
  });
});

test("a Python call with nothing to install is a cell", () => {
  expect(python({ install: [], code: "1" })).toMatchObject({
    title: "Run Python",
    source: { code: "1", language: "py" },
  });
});
