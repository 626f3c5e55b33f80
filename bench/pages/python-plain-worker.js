// Pyodide as its manual starts it: no isolation, no limits, and nothing saved.
const folder = `${location.origin}/bench/pyodide/`;
const started = import(`${folder}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide());

self.onmessage = async ({ data: code }) =>
  self.postMessage(String(await (await started).runPythonAsync(code)));
