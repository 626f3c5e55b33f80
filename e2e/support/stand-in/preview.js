import { request as forward } from "node:http";
import { buffer, json } from "node:stream/consumers";
import { listen } from "../site.js";

export const EMBEDDABLE = {
  "cross-origin-embedder-policy": "require-corp",
  "cross-origin-resource-policy": "cross-origin",
};

const REPORTER = `<script>{
  const report = (message) => fetch("/__report", { method: "POST", body: JSON.stringify(message) });
  addEventListener("error", ({ message, error }) => report({ type: "PREVIEW_UNCAUGHT_EXCEPTION", message, stack: error?.stack }));
  console.error = (...args) => report({ type: "PREVIEW_CONSOLE_ERROR", args, stack: "" });
}</script>`;

/**
 * Shows a server on an origin of its own, and reports its pages' errors.
 * Without `onError` it adds nothing, not even isolation headers.
 */
export function startPreview(port, onError) {
  return listen(async (request, response) => {
    const { url: path, method, headers } = request;
    if (onError && path === "/__report") return response.end(onError(await json(request)));
    const upstream = forward({ host: "127.0.0.1", port, path, method, headers }, async (answer) => {
      const type = answer.headers["content-type"] ?? "text/plain";
      response.writeHead(answer.statusCode, { "content-type": type, ...(onError && EMBEDDABLE) });
      if (onError && type.includes("html")) response.write(REPORTER);
      response.end(await buffer(answer).catch(() => ""));
    });
    request.pipe(upstream.on("error", () => response.destroy()));
  });
}
