import attempt from "./attempt.py?raw";

const SOURCES = import.meta.glob<string>("./probes/*.py", {
  eager: true,
  query: "?raw",
  import: "default",
});

export function pythonSourceOf(program: string): string {
  const source = SOURCES[`./${program}.py`];
  if (!source) throw new Error(`The lab has no Python program ${program}.`);
  return source;
}

/** Code that runs the probe and prints its answer. A string in JSON is one in Python too. */
export const pythonScriptOf = (program: string, given: object = {}): string =>
  `${pythonSourceOf(program)}
${attempt}
await attempt(probe, ${JSON.stringify(JSON.stringify(given))})`;
