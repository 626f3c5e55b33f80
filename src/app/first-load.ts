/** On a plain static host the service worker adds the headers, but not to the load that installs it. */
export const RELOAD_WOULD_ISOLATE = navigator.serviceWorker?.controller === null;
