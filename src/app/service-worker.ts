// Serves the app offline, with the isolation headers that a plain static host does not send.
import { clientsClaim } from "workbox-core";
import { addPlugins, type PrecacheEntry, precacheAndRoute } from "workbox-precaching";
import { ISOLATION_HEADERS } from "./isolation";

declare const self: EventTarget & { __WB_MANIFEST: PrecacheEntry[]; skipWaiting(): Promise<void> };

addPlugins([
  {
    async handlerWillRespond({ response }) {
      const headers = new Headers(response.headers);
      for (const [name, value] of Object.entries(ISOLATION_HEADERS)) headers.set(name, value);
      return new Response(response.body, { status: response.status, headers });
    },
  },
]);
precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/.*/] });
clientsClaim();

// A new version waits until the user asks for it.
self.addEventListener("message", () => self.skipWaiting());
