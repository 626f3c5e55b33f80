// One commit on its way to the server, and on its way back.
import * as z from "zod";
import { codeOf } from "../base/failure";
import type { ConversationEvent } from "../log/events";
import { cutOff } from "../storage/sharing";
import { incoming } from "./events";
import type { Family } from "./family";
import { type Commit, damaged, decode, encode, readCommit } from "./messages";
import type { Server } from "./server";

/** The server takes 1 MB by default. */
export const MAX_MESSAGE_BYTES: number = 512 * 1024;

/** Events that are too large for a message go as a file. */
export async function pack(commit: Commit, family: Family): Promise<Uint8Array> {
  const data = encode(commit);
  if (data.length <= MAX_MESSAGE_BYTES) return data;
  return encode({ ...commit, events: await family.store(encode(commit.events)) });
}

/** Stores it right after that position, and gives its own. It is safe to try again. */
export async function putOnce(
  server: Server,
  subject: string,
  { key, data }: { key: string; data: Uint8Array },
  after: number,
): Promise<number> {
  try {
    return await server.put(subject, data, after);
  } catch (error) {
    if (codeOf(error) !== "overtaken") throw error;
    // It may be our own, from a try whose answer was lost.
    const found = await server.next(subject, after);
    if (!found) throw cutOff("The server does not have its end.");
    if (readCommit(found.data)?.key !== key) throw error;
    return found.position;
  }
}

/** Checks the commit against `events`, and gives what it adds to them. */
export async function unpack(
  commit: Commit,
  events: readonly ConversationEvent[],
  family: Family,
): Promise<ConversationEvent[]> {
  const spilled = typeof commit.events === "string" && (await family.fetch(commit.events));
  const values = spilled ? decode(z.array(z.unknown()), spilled) : commit.events;
  if (!Array.isArray(values)) throw damaged("some events are missing");
  const [known, first] = [events.length, commit.length - values.length];
  if (first > known) throw damaged(`event ${known + 1} is missing`);
  const overlap = values[Math.min(known, commit.length) - first - 1];
  if (overlap && Object(overlap).time !== events[Math.min(known, commit.length) - 1]?.time)
    throw damaged("it is not the log that this browser has");

  if (values.length <= known - first) return [];
  const log = [...events];
  for (const value of values.slice(known - first)) log.push(incoming(value, commit.format, log));
  return log.slice(known);
}
