// Python can reach the JavaScript around it, so what isolates it is this frame: its worker inherits
// an opaque origin, which has no storage, and a policy that allows no connection.

const POLICY = [
  "default-src 'none'",
  "script-src 'wasm-unsafe-eval' data:",
  "worker-src blob:",
  "base-uri 'none'",
].join("; ");

/** It starts the worker, hands it the page's port, and from then on only answers pings. */
const SCRIPT = `onmessage = ({ source, data, ports: [toFrame, toWorker] }) => {
  if (source !== parent) return;
  onmessage = null;
  const fail = (error) => toFrame.postMessage(error.message || "its worker was refused");
  toFrame.onmessage = () => toFrame.postMessage(null);
  try {
    const worker = new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
    worker.onerror = fail;
    worker.postMessage(null, [toWorker]);
    toFrame.postMessage(null);
  } catch (error) {
    fail(error);
  }
}`;

export interface Frame {
  /** It answers any message with null, and sends text if the worker fails. */
  port: MessagePort;
  workerPort: MessagePort;
  /** This ends the worker too. */
  remove(): void;
}

export function openFrame(workerSource: string): Frame {
  const [toFrame, toWorker] = [new MessageChannel(), new MessageChannel()];
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.srcdoc = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><script src="data:text/javascript,${encodeURIComponent(SCRIPT)}"></script>`;
  frame.name = "fumehood-python";
  frame.style.setProperty("display", "none", "important");
  frame.addEventListener(
    "load",
    () => frame.contentWindow?.postMessage(workerSource, "*", [toFrame.port2, toWorker.port2]),
    { once: true },
  );
  // Outside the body, which a page's own framework may replace.
  document.documentElement.append(frame);
  return {
    port: toFrame.port1,
    workerPort: toWorker.port1,
    remove() {
      toFrame.port1.close();
      toWorker.port1.close();
      frame.remove();
    },
  };
}
