// A service worker that serves the empty frame around a preview. See outer-frame.ts.

declare const self: {
  addEventListener(
    type: string,
    listener: (event: { respondWith(r: Response): void }) => void,
  ): void;
  skipWaiting(): Promise<void>;
};

const headers = {
  "Content-Type": "text/html",
  "Connection-Allowlist": "(); webrtc=block",
  // A cross-origin isolated page refuses a frame without it.
  "Cross-Origin-Embedder-Policy": "credentialless",
};

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("fetch", (event) =>
  event.respondWith(new Response("<!doctype html>", { headers })),
);

export {};
