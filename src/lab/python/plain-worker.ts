import { attempt } from "../runners/runner";
import { type PlainPython, startPlain } from "./plain";

let python: PlainPython;

/** The first message has Pyodide's files, and each later one names a probe. */
self.onmessage = async ({ data: { files, program, given }, ports: [page] }) => {
  const onTick = (time: number): void => page?.postMessage({ tick: time });
  const answer = await attempt(async () => {
    if (!files) return python({ program, given, onTick });
    python = await startPlain(files);
    return {};
  }, {});
  page?.postMessage({ answer });
};
