// Serves the app offline, with the isolation headers that a plain static host does not send.
import { clientsClaim } from "workbox-core";
import { PrecacheController, type PrecacheEntry, PrecacheRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { ISOLATION_HEADERS, isLabPage } from "./isolation";

type WorkerEvent = Parameters<PrecacheController["install"]>[0] & {
  request?: Request;
  resultingClientId?: string;
  waitUntil(work: Promise<unknown>): void;
};

declare const self: {
  __WB_MANIFEST: PrecacheEntry[];
  registration: ServiceWorkerRegistration;
  clients: { matchAll(): Promise<{ id: string }[]> };
  addEventListener(type: string, listener: (event: WorkerEvent) => unknown): void;
  skipWaiting(): Promise<void>;
};

function withHeaders(request: Request, response: Response): Response {
  const headers = new Headers(response.headers);
  const isolates = !isLabPage(new URL(request.url), new URL(location.href));
  for (const [name, value] of Object.entries(ISOLATION_HEADERS)) {
    if (isolates) headers.set(name, value);
    else headers.delete(name);
  }
  return new Response(response.body, { status: response.status, headers });
}

const precache = new PrecacheController({
  plugins: [
    { handlerWillRespond: async ({ request, response }) => withHeaders(request, response) },
  ],
});
precache.addToCacheList(self.__WB_MANIFEST);
self.addEventListener("install", precache.install);

/** A tab that has not been reloaded still runs an earlier version, and loads its files as it needs them. */
async function removeEarlierVersions(event: WorkerEvent): Promise<void> {
  const tabs = await self.clients.matchAll();
  const { installing, waiting } = self.registration;
  const isAlone = tabs.every(({ id }) => id === event.resultingClientId);
  if (isAlone && !installing && !waiting) await precache.activate(event);
}
self.addEventListener("fetch", (event) => {
  if (event.request?.mode === "navigate") event.waitUntil(removeEarlierVersions(event));
});

registerRoute(new PrecacheRoute(precache, { ignoreURLParametersMatching: [/.*/] }));
// An earlier version's files, the widget's, and those that are too large and rare to precache. Search
// by meaning and the model in the tab store their own.
registerRoute(/\/assets\/[^/]+$/, async ({ request }) =>
  withHeaders(request, (await caches.match(request.url)) ?? (await fetch(request))),
);
clientsClaim();

// A new version waits until the user asks for it.
self.addEventListener("message", () => self.skipWaiting());
