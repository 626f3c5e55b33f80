import variant from "@jitl/quickjs-wasmfile-release-sync";
import { loadQuickJs } from "@sebastianwessel/quickjs";

// Loaded once, as its manual advises. Each run then makes a context in the same instance.
const loading = loadQuickJs(variant);

self.onmessage = async ({ data: { code, files } }) => {
  const { runSandboxed } = await loading;
  let printed = "";
  const log = (text) => {
    printed += `${text}\n`;
  };
  const source = code.includes("fs.") ? `import * as fs from "node:fs"; ${code}` : code;
  const { ok, error } = await runSandboxed(({ evalCode }) => evalCode(source), {
    allowFs: true,
    mountFs: files,
    console: { log },
  });
  self.postMessage(ok ? printed : error.message);
};
