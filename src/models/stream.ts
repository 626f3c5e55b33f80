import { _iterSSEMessages as serverSentEvents } from "openai/core/streaming";
import { untilAborted } from "../base/abort";
import { cutFailure, notAModelFailure, stalledFailure, streamFailure } from "./failures";
import { asObject, parseJson } from "./loose-json";
import { type Assembler, ModelFailure } from "./model";

/** A reasoning model can be silent for a long time. */
export const STALL_MS = 120_000;

/** For the first byte from a model on the user's machine. */
export const LOCAL_START_MS = 600_000;

/** After a finish reason, some servers send more, and some never close the stream. */
const USAGE_WAIT_MS = 10_000;

/** A body ends just after [DONE]. Cancelling it sooner closes a connection that could be reused. */
const CLOSE_WAIT_MS = 250;

/** Feeds a response to `assembler`. Resolves only if the whole reply arrived. */
export async function readReply(
  send: (signal: AbortSignal) => Promise<Response>,
  assembler: Assembler,
  stop: AbortSignal,
  startMs = STALL_MS,
): Promise<void> {
  const connection = new AbortController();
  const { signal } = connection;
  const hangUp = (): void => connection.abort(stop.reason);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const expectWithin = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => connection.abort(stalledFailure(ms)), ms);
  };
  const expectMore = (): void => expectWithin(assembler.finished ? USAGE_WAIT_MS : STALL_MS);

  stop.throwIfAborted();
  stop.addEventListener("abort", hangUp);
  expectWithin(startMs);
  try {
    const response = await untilAborted(send(signal), signal);
    const closed = await readEvents(response, assembler, connection, expectMore);
    if (!closed && !assembler.finished) throw cutFailure();
  } catch (error) {
    stop.throwIfAborted();
    const failure = signal.aborted ? signal.reason : error;
    connection.abort();
    const onlyUsageLost =
      assembler.finished && !(error instanceof ModelFailure && error.code !== "stalled");
    if (!onlyUsageLost) throw failure instanceof ModelFailure ? failure : cutFailure();
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", hangUp);
  }
}

/** Says whether the server marked the end of its answer. */
async function readEvents(
  response: Response,
  assembler: Assembler,
  connection: AbortController,
  onBytes: () => void,
): Promise<boolean> {
  const add = (chunk: unknown): void => {
    const { error } = asObject(chunk);
    if (error) throw streamFailure(error);
    assembler.add(chunk);
  };
  const decoder = new TextDecoder();
  // Kept until the first event, in case the server ignored `stream` and sent one JSON document.
  let document: string | undefined = "";

  const body = chunksOf(response, connection.signal, (bytes) => {
    onBytes();
    if (document !== undefined) document += decoder.decode(bytes, { stream: true });
  });

  // The parser only iterates over `body`, and a real stream in between slows every step.
  for await (const { event, data } of serverSentEvents(
    { body } as unknown as Response,
    connection,
  )) {
    document = undefined;
    const wasFinished = assembler.finished;
    // Some servers leave out the blank line between events, so that each line is a chunk.
    const whole = parseJson(data);
    for (const line of whole === undefined ? data.split("\n") : [data]) {
      if (line.trim() === "[DONE]") return true;
      const chunk = whole ?? parseJson(line);
      if (event === "error") throw streamFailure(asObject(chunk).error ?? chunk ?? line);
      // Broken JSON has lost part of the reply; anything else is a keep-alive.
      if (chunk === undefined && line.trimStart().startsWith("{")) throw cutFailure();
      if (chunk !== undefined) add(chunk);
    }
    if (assembler.finished !== wasFinished) onBytes();
  }

  if (!document?.trim() || /^\s*(:|data:|event:)/.test(document)) return false;
  const { choices, output, error, ...rest } = asObject(parseJson(document));
  if (!choices && !output && !error) throw notAModelFailure();
  add({ choices, output, error, ...rest });
  return true;
}

/** Ends on `signal` even if a custom `fetch` ignores it. */
async function* chunksOf(
  response: Response,
  signal: AbortSignal,
  onChunk: (bytes: Uint8Array) => void,
): AsyncGenerator<Uint8Array> {
  const reader = response.body?.getReader();
  if (!reader) return;
  try {
    for (;;) {
      const { done, value } = await untilAborted(reader.read(), signal);
      if (done) break;
      onChunk(value);
      yield value;
    }
    // Completes a last event that lacks its blank line.
    yield Uint8Array.of(10, 10);
  } finally {
    const cancel = (): Promise<void> => reader.cancel().catch(() => {});
    if (signal.aborted) cancel();
    else setTimeout(cancel, CLOSE_WAIT_MS);
  }
}
