// Two ways to read many stored messages. A consumer is the faster, but whoever may make one can
// have it deliver to any subject, and so can write. Read-only credentials ask for each message.
import { DeliverPolicy, type JetStreamClient } from "@nats-io/jetstream";
import { streamOf } from "./streams";

export interface Stored {
  subject: string;
  /** In its stream. */
  position: number;
  data: Uint8Array;
}

/** All that is stored past a position, or the last of each subject. */
export async function consume(
  client: JetStreamClient,
  subject: string,
  from: number | "last of each",
  patienceMs: number,
): Promise<Stored[]> {
  const start =
    typeof from === "number"
      ? { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: from + 1 }
      : { deliver_policy: DeliverPolicy.LastPerSubject };
  const options = { ...start, filter_subjects: subject, inactive_threshold: patienceMs };
  const consumer = await client.consumers.get(streamOf(subject), options);
  const found: Stored[] = [];
  for (let left = (await consumer.info(true)).num_pending; left > 0; ) {
    const before = found.length;
    const batch = await consumer.fetch({ max_messages: Math.min(left, 100), expires: patienceMs });
    for await (const { subject, seq, data, info } of batch) {
      found.push({ subject, position: seq, data });
      left = info.pending;
    }
    if (found.length === before) throw new Error("The server stopped sending.");
  }
  return found;
}

const REQUESTS_AT_ONCE = 32;

/**
 * All that is stored past `after` and up to `until`, in order. `next` gives the first past a position.
 * While there are requests to spare, each message found splits the rest of its stretch in two.
 */
export async function askForEach(
  next: (after: number) => Promise<Stored | undefined>,
  after: number,
  until: number,
): Promise<Stored[]> {
  const found: Stored[] = [];
  let asking = 0;
  async function walk(from: number, to: number): Promise<void> {
    if (from >= to) return;
    asking++;
    const stored = await next(from);
    asking--;
    if (!stored || stored.position > to) return;
    found.push(stored);
    const middle = asking + 2 > REQUESTS_AT_ONCE ? to : Math.ceil((stored.position + to) / 2);
    await Promise.all([walk(stored.position, middle), walk(middle, to)]);
  }
  await walk(after, until);
  return found.sort((a, b) => a.position - b.position);
}
