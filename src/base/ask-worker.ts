// One job in a worker of its own, so that input which takes for ever can be ended.
import { untilAborted } from "./abort";
import { Failure, loadFailure, messageOf } from "./failure";
import { startWorker } from "./worker";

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

export function askWorker<Result>(
  url: URL,
  { code, request, timeMs, advice, signal }: Job,
): Promise<Result> {
  const worker = startWorker(url, code);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const answer = new Promise<Result>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Answer<Result>>) =>
      "error" in data ? reject(new Failure(code, data.error)) : resolve(data.result);
    worker.onerror = (event) => reject(loadFailure(event));
    timer = setTimeout(
      reject,
      timeMs,
      new Failure(code, `It took over ${timeMs / 1000} s. ${advice}`),
    );
    worker.postMessage(request);
  });
  return (signal ? untilAborted(answer, signal) : answer).finally(() => {
    clearTimeout(timer);
    worker.terminate();
  });
}

/** The worker's side. */
export function answerWith<Request>(work: (request: Request) => Promise<unknown>): void {
  self.onmessage = ({ data }: MessageEvent<Request>) =>
    work(data).then(
      (result) => self.postMessage({ result }),
      (error: unknown) => self.postMessage({ error: messageOf(error).slice(0, 1000) }),
    );
}
