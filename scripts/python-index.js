// `npm run python-index`. Node 20 cannot load TypeScript, so Vite does.
import { fileURLToPath } from "node:url";
import { createServer } from "vite";

const vite = await createServer({
  root: fileURLToPath(new URL("..", import.meta.url)),
  configFile: false,
  logLevel: "error",
  optimizeDeps: { noDiscovery: true },
  server: { middlewareMode: true, ws: false, watch: null },
});
try {
  const { writePythonIndex } = await vite.ssrLoadModule("/scripts/write-python-index.ts");
  // npm runs a script in the project's folder, and says where it was called.
  console.log(await writePythonIndex(process.argv.slice(2), process.env.INIT_CWD ?? "."));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await vite.close();
}
