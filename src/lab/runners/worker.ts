import { loadFailure } from "../../base/failure";
import { startWorker } from "../../base/platform";
import { overPort } from "./port";
import workerPath from "./probe-worker?worker&url";
import type { Runner } from "./runner";

export const worker: Runner = {
  run(job) {
    const started = startWorker(new URL(workerPath, import.meta.url), "lab");
    return overPort(job, (port, fail) => {
      started.onerror = (event) => fail(loadFailure(event));
      started.postMessage({ program: job.program, given: job.given }, [port]);
    }).finally(() => started.terminate());
  },
};
