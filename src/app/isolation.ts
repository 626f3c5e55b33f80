/**
 * WebContainer needs these. Under "require-corp" the page could not tell a server that refuses CORS
 * from one that is down. `public/_headers` has the same.
 */
export const ISOLATION_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "credentialless",
} as const;
