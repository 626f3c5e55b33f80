import EventEmitter, { on, once } from "node:events";

class Job extends EventEmitter {}
const job = new Job();
job
  .once("step", (n) => console.log("first", n))
  .prependListener("step", () => console.log("early"));
console.log(job.emit("step", 1), job.listenerCount("step"), job.eventNames(), job.emit("other"));
try {
  job.emit("error", new Error("unheard"));
} catch (error) {
  console.log(error.message);
}

setTimeout(() => job.emit("done", 1, 2));
console.log(await once(job, "done"));
setTimeout(() => job.emit("error", new Error("failed")));
await once(job, "done").catch((error) => console.log(error.message));

const controller = new AbortController();
const ticks = on(job, "tick", { signal: controller.signal });
job.emit("tick", "a");
setTimeout(() => {
  job.emit("tick", "b");
  controller.abort();
});
try {
  for await (const [value] of ticks) console.log(value);
} catch (error) {
  console.log(error.name, error.code, job.listenerCount("tick"));
}

const target = new EventTarget();
target.addEventListener(
  "ping",
  (event) => {
    console.log(event.type, event.detail);
    event.preventDefault();
  },
  { once: true },
);
console.log(
  target.dispatchEvent(new CustomEvent("ping", { detail: 1, cancelable: true })),
  target.dispatchEvent(new Event("ping")),
);
