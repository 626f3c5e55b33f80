import { mendEnums } from "../../base/enums";
import { messageOf } from "../../base/failure";
import type { Clock } from "../clock";
import { callHost, type HostCall, MAX_HOST_CALLS_IN_FLIGHT } from "../host-calls";
import type { HostFunctions, Limits, RunOptions, RunResult, Work } from "../sandbox";
import { bareResult, type StopCause, stoppedResult, withPrinted } from "../stops";
import type { Folder } from "./folder";
import { textFile } from "./machine";
import { CODE_FILE, PRELOAD_FILE } from "./protocol";
import type { Supervisor } from "./supervisor";

interface Supervision extends RunOptions {
  limits: Required<Limits>;
  host: HostFunctions;
  clock: Clock;
}

/** Unless it `finished`, its processes may still be running. */
export type Ending = { result: RunResult; finished: boolean; leftBehind?: boolean };

export async function startRun(
  folder: Folder,
  work: Work,
  supervision: Supervision,
): Promise<Ending> {
  const { machine } = folder;
  if ("code" in work) {
    const { transform } = await import("sucrase");
    let code: string;
    try {
      const options = { keepUnusedImports: true, disableESTransforms: true };
      ({ code } = transform(work.code.replace(/^#!/, "//"), {
        transforms: ["typescript"],
        ...options,
      }));
    } catch (error) {
      const message = messageOf(error).replace(/ \((\d+):\d+\)$/, "\n    at line $1");
      return { result: bareResult(1, `SyntaxError: ${message}\n`), finished: true };
    }
    // On the first line, so that every line keeps its number.
    const source = `import "../${PRELOAD_FILE}"; ${mendEnums(code)}`;
    await machine.guard(machine.files.write([textFile(`${folder.name}/${CODE_FILE}`, source)]));
  }
  return follow(
    await folder.supervisor(),
    "command" in work ? work.command : undefined,
    supervision,
  );
}

function follow(
  supervisor: Supervisor,
  command: string | undefined,
  supervision: Supervision,
): Promise<Ending> {
  const { limits, host, clock, signal, onOutput } = supervision;
  const printed = { stdout: "", stderr: "" };
  const over = new AbortController();
  let remainingBytes = limits.outputBytes;
  const waiting: HostCall[] = [];
  let inFlight = 0;

  return new Promise((resolve) => {
    function end(result: RunResult, finished = false, leftBehind = false): void {
      over.abort();
      unsubscribe();
      stopClock();
      resolve({ result: withPrinted(result, printed), finished, leftBehind });
    }
    const stop = (cause: StopCause): void => end(stoppedResult(cause, limits));

    function print(stream: "stdout" | "stderr", text: string): void {
      const { read, written } = new TextEncoder().encodeInto(
        text,
        new Uint8Array(Math.min(remainingBytes, text.length * 3)),
      );
      remainingBytes -= written;
      printed[stream] += text.slice(0, read);
      if (read > 0) onOutput?.(text.slice(0, read), stream);
      if (read < text.length) stop("printed");
    }

    async function answerNext(): Promise<void> {
      const call = inFlight < MAX_HOST_CALLS_IN_FLIGHT && waiting.shift();
      if (!call) return;
      inFlight++;
      const reply = await callHost(host, call);
      inFlight--;
      if (over.signal.aborted) return;
      supervisor.send({ type: "host_reply", reply });
      void answerNext();
    }

    const unsubscribe = supervisor.onMessage.add((message) => {
      if (message.type === "output") print(message.stream, message.text);
      else if (message.type === "exit")
        end(bareResult(message.exitCode, ""), true, message.leftBehind);
      else if (message.type === "host_call") {
        waiting.push(message);
        void answerNext();
      }
    });
    const died = (): void =>
      end(bareResult(137, `${messageOf(supervisor.dead.reason)} No file was changed.\n`));
    const stopClock = clock.start(limits.timeMs, () => stop("time"));
    if (supervisor.dead.aborted) return died();
    if (signal?.aborted) return end(stoppedResult("abort", limits), true);
    supervisor.dead.addEventListener("abort", died, { signal: over.signal });
    signal?.addEventListener("abort", () => stop("abort"), { signal: over.signal });
    supervisor.send({ type: "run", command, outputBytes: limits.outputBytes });
  });
}
