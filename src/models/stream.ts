import { createParser, type EventSourceMessage } from "eventsource-parser";
import { untilAborted } from "../base/abort";
import { countDown } from "../base/countdown";
import { cutFailure, notAModelFailure, stalledFailure, streamFailure } from "./failures";
import { asObject, parseJson } from "./loose-json";
import { type Assembler, ModelFailure } from "./model";

/**
 * A healthy server can be silent for minutes: while a local model reads its prompt, while a model
 * reasons, and while it writes a large file, since many servers hold a call back until it is whole.
 */
export const STALL_MS = 600_000;

/** None of that happens in the middle of a sentence. */
const MID_SENTENCE_MS = 120_000;

/** After a finish reason, some servers send more, and some never close the stream. */
const USAGE_WAIT_MS = 10_000;

/** A body ends just after [DONE]. Cancelling it sooner closes a connection that could be reused. */
const CLOSE_WAIT_MS = 250;

/** Feeds a response to `assembler`. Resolves only if the whole reply arrived. */
export async function readReply(
  send: (signal: AbortSignal) => Promise<Response>,
  assembler: Assembler,
  stop: AbortSignal,
  isMidSentence = (): boolean => false,
): Promise<void> {
  const connection = new AbortController();
  const { signal } = connection;
  const hangUp = (): void => connection.abort(stop.reason);
  let cancelWait: (() => void) | undefined;
  const expectMore = (): void => {
    const ms = assembler.finished ? USAGE_WAIT_MS : isMidSentence() ? MID_SENTENCE_MS : STALL_MS;
    cancelWait?.();
    cancelWait = countDown(ms, () => connection.abort(stalledFailure(ms)));
  };

  stop.throwIfAborted();
  stop.addEventListener("abort", hangUp);
  expectMore();
  try {
    const response = await untilAborted(send(signal), signal);
    const closed = await readEvents(response, assembler, signal, expectMore);
    if (!closed && !assembler.finished) throw cutFailure();
  } catch (error) {
    stop.throwIfAborted();
    const failure = signal.aborted ? signal.reason : error;
    connection.abort();
    const onlyUsageLost =
      assembler.finished && !(error instanceof ModelFailure && error.code !== "stalled");
    if (!onlyUsageLost) throw failure instanceof ModelFailure ? failure : cutFailure();
  } finally {
    cancelWait?.();
    stop.removeEventListener("abort", hangUp);
  }
}

/** Says whether the server marked the end of its answer. */
async function readEvents(
  response: Response,
  assembler: Assembler,
  signal: AbortSignal,
  expectMore: () => void,
): Promise<boolean> {
  const add = (chunk: unknown): void => {
    const { error } = asObject(chunk);
    if (error) throw streamFailure(error);
    assembler.add(chunk);
  };
  // Kept until the first event, in case the server ignored `stream` and sent one JSON document.
  let document = "" as string | undefined;

  const events = eventsOf(response, signal, (text) => {
    expectMore();
    if (document !== undefined) document += text;
  });
  for await (const { event, data } of events) {
    document = undefined;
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
  }

  if (!document?.trim() || /^\s*(:|data:|event:)/.test(document)) return false;
  const whole = asObject(parseJson(document));
  if (!whole.choices && !whole.output && !whole.error && whole.type !== "message")
    throw notAModelFailure();
  add(whole);
  return true;
}

/** Calls `onText` once a piece's events have been taken. Ends on `signal` even if a custom `fetch` ignores it. */
async function* eventsOf(
  response: Response,
  signal: AbortSignal,
  onText: (text: string) => void,
): AsyncGenerator<EventSourceMessage> {
  const reader = response.body?.getReader();
  if (!reader) return;
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  const decoder = new TextDecoder();
  try {
    for (let done = false; !done; ) {
      const read = await untilAborted(reader.read(), signal);
      done = read.done;
      // The end completes a last event that lacks its blank line.
      const text = done ? "\n\n" : decoder.decode(read.value, { stream: true });
      parser.feed(text);
      yield* events.splice(0);
      onText(text);
    }
  } finally {
    const cancel = (): Promise<void> => reader.cancel().catch(() => {});
    if (signal.aborted) cancel();
    else setTimeout(cancel, CLOSE_WAIT_MS);
  }
}
