import Papa from "papaparse";

const AsyncFunction = (async () => {}).constructor;

// No sandbox: papaparse and the code run on the browser's own engine.
self.onmessage = async ({ data: { code, bytes } }) => {
  const readTable = () =>
    Papa.parse(new TextDecoder().decode(bytes), { header: true, dynamicTyping: true }).data;
  await new AsyncFunction("readTable", "console", code)(readTable, {
    log: (text) => self.postMessage(text),
  });
};
