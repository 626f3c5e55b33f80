// The client keeps its state in its module and has no way out of a boot or a teardown that hangs.
// So it lives in a frame of ours, and removing that frame always gives a clean start.

import type { WebContainer } from "@webcontainer/api";
import { untilAborted } from "../../base/abort";
import { countDown } from "../../base/countdown";
import { Failure, messageOf } from "../../base/failure";
import type { Client } from "./webcontainer-client";
import clientPath from "./webcontainer-client?worker&url";

export interface BootOptions {
  /** From StackBlitz, for licensed use. It is sent to them, and to nobody else. */
  apiKey?: string;
  /** The page's Cross-Origin-Embedder-Policy. */
  coep?: "credentialless" | "require-corp";
}

export interface Booted {
  container: WebContainer;
  destroy(): void;
}

const BOOT_MS = 18_000;

export async function boot({ apiKey, coep }: BootOptions): Promise<Booted> {
  const frame = Object.assign(document.createElement("iframe"), {
    hidden: true,
    title: "WebContainer",
  });
  document.body.append(frame);
  const deadline = new AbortController();
  const cancel = countDown(BOOT_MS, () =>
    deadline.abort(
      `StackBlitz did not answer in ${BOOT_MS / 1000} s. Check the network, and that the browser allows third-party storage for it`,
    ),
  );
  try {
    const client = await untilAborted(loadClient(frame), deadline.signal);
    if (apiKey) client.configureAPIKey(apiKey);
    const options = { coep, workdirName: "fumehood", forwardPreviewErrors: true };
    const container = await untilAborted(client.WebContainer.boot(options), deadline.signal);
    return { container, destroy: () => frame.remove() };
  } catch (cause) {
    frame.remove();
    throw new Failure(
      "sandbox_unavailable",
      `WebContainer could not start: ${messageOf(cause)}. Try again, or use QuickJS.`,
      { cause },
    );
  } finally {
    cancel();
  }
}

async function loadClient(frame: HTMLIFrameElement): Promise<Client> {
  const inside = frame.contentWindow as Window & { client: Client };
  // This gives the blank frame the page's address, which the client reports to StackBlitz.
  inside.document.open();
  inside.document.close();
  const referrer = Object.assign(inside.document.createElement("meta"), {
    name: "referrer",
    content: "strict-origin",
  });
  const script = Object.assign(inside.document.createElement("script"), {
    type: "module",
    src: new URL(clientPath, import.meta.url).href,
  });
  await new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error(`its client did not load from ${script.src}`));
    inside.document.head.append(referrer, script);
  });
  return inside.client;
}
