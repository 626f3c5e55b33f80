import { messageOf } from "../../base/failure";
import { compileScript, type Script, type Source } from "./script";

/** The last result for each place, so that an edit compiles only its own file. */
const compiled = new Map<string, { text: string; script: Script }>();

self.onmessage = ({ data: source }: MessageEvent<Source>) => {
  const { text, ...rest } = source;
  const key = JSON.stringify(rest);
  try {
    const known = compiled.get(key);
    const script = known?.text === text ? known.script : compileScript(source);
    // The linker keeps a package's.
    if (source.kind !== "package") compiled.set(key, { text, script });
    self.postMessage(script);
  } catch (error) {
    self.postMessage({ error: messageOf(error) });
  }
};
