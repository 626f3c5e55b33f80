// One job in a worker of its own, so that input which takes for ever can be ended.

import { untilAborted } from "./abort";
import { countDown } from "./countdown";
import { Failure, loadFailure, messageOf } from "./failure";
import { startWorker } from "./platform";

type Answer<Result> = { result: Result } | { error: string };

interface Job {
  /** The code of its failures. */
  code: string;
  request: unknown;
  timeMs: number;
  /** What to do if it takes longer. */
  advice: string;
  signal?: AbortSignal;
}

export function askWorker<Result>(url: URL, job: Job): Promise<Result> {
  const worker = startWorker(url, job.code);
  return ask<Result>(worker, job).finally(() => worker.terminate());
}

/** For a worker that has more jobs to do. Whoever started it must end it. */
export function ask<Result>(
  worker: Worker,
  { code, request, timeMs, advice, signal }: Job,
): Promise<Result> {
  // A library may send messages of its own from the worker.
  const { port1, port2 } = new MessageChannel();
  let cancel: (() => void) | undefined;
  const answer = new Promise<Result>((resolve, reject) => {
    port1.onmessage = ({ data }: MessageEvent<Answer<Result>>) =>
      "error" in data ? reject(new Failure(code, data.error)) : resolve(data.result);
    worker.onerror = (event) => reject(loadFailure(event));
    cancel = countDown(timeMs, () =>
      reject(new Failure(code, `It took over ${timeMs / 1000} s. ${advice}`)),
    );
    worker.postMessage(request, [port2]);
  });
  return (signal ? untilAborted(answer, signal) : answer).finally(() => {
    cancel?.();
    port1.close();
  });
}

/** The worker's side. */
export function answerWith<Request>(work: (request: Request) => Promise<unknown>): void {
  self.onmessage = ({ data, ports: [port] }: MessageEvent<Request>) =>
    work(data).then(
      (result) => port?.postMessage({ result }),
      (error: unknown) => port?.postMessage({ error: messageOf(error).slice(0, 1000) }),
    );
}
