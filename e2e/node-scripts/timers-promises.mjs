import { performance as imported } from "node:perf_hooks";
import { setInterval as every, setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const start = performance.now();
console.log(await sleep(5, "slept"), await promisify(setTimeout)(1, "again"));
console.log(performance.now() > start, imported === performance);
performance.mark("a");
console.log(performance.measure("m", "a").entryType, performance.getEntriesByName("a").length);

let count = 0;
for await (const value of every(1, "tick"))
  if (++count === 3) {
    console.log(value);
    break;
  }

const signal = AbortSignal.any([AbortSignal.timeout(1)]);
await sleep(5000, null, { signal }).catch((error) => console.log(error.name, error.cause.name));
const { reason } = AbortSignal.abort();
console.log(reason instanceof DOMException, reason.name, reason.code, reason.message);
