// The line to the page that owns the frame. A downloaded file has none.
import type { Launch, ToFrame } from "../app";
import type { FromFrame } from "../messages";

const script = document.currentScript;
const data = script?.previousElementSibling;
export const launch: Launch = JSON.parse(data?.textContent ?? "");
data?.remove();
script?.remove();

if (!launch.frame) {
  // A downloaded file holds every page, and its address says which one is shown.
  const query = new URLSearchParams(location.search);
  const page = query.get("page") ?? "";
  if (Object.hasOwn(launch.app.pages, page)) launch.page = page;
  launch.suffix = (query.get("query") ?? "") + location.hash;
}

const { port1: port, port2 } = new MessageChannel();
if (launch.frame) parent.postMessage("start", "*", [port2]);
port.start();

export function tell(message: FromFrame): void {
  if (launch.frame) port.postMessage(message);
}

export function listen(listener: (message: ToFrame) => void): void {
  port.addEventListener("message", ({ data }) => listener(data));
}
