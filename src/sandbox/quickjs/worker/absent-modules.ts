const HTTP = "Agent IncomingMessage Server ServerResponse createServer get request";
const DNS = "Resolver lookup resolve resolve4 resolve6 reverse";

/** The rest of Node's modules, with the names that code commonly imports from each. */
export const ABSENT_MODULES = {
  cluster: "fork",
  dgram: "Socket createSocket",
  dns: DNS,
  "dns/promises": DNS,
  domain: "create",
  http: HTTP,
  http2: "connect createSecureServer createServer",
  https: HTTP,
  inspector: "Session open",
  "inspector/promises": "Session open",
  net: "Server Socket connect createConnection createServer isIP isIPv4 isIPv6",
  repl: "start",
  "test/reporters": "dot junit spec tap",
  sys: "inspect",
  tls: "TLSSocket connect createSecureContext createServer",
  trace_events: "createTracing",
  v8: "deserialize getHeapStatistics serialize",
  vm: "Script compileFunction createContext runInContext runInNewContext runInThisContext",
  wasi: "WASI",
  worker_threads: "BroadcastChannel MessageChannel MessagePort Worker",
};
