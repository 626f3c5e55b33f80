const AsyncFunction = (async () => {}).constructor;

// No sandbox: the code runs on the browser's own engine.
self.onmessage = async ({ data: { code, files } }) => {
  let printed = "";
  const log = (text) => {
    printed += `${text}\n`;
  };
  await new AsyncFunction("fs", "console", code)({ readFileSync: (path) => files[path] }, { log });
  self.postMessage(printed);
};
