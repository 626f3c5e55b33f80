// Carries between devices what tabs tell each other: streaming text, requests to the writer, and answers.
import { codeOf, messageOf } from "../base/failure";
import { Queue } from "../base/queue";
import type { ConversationMessage } from "../storage/storage";
import { MAX_MESSAGE_BYTES } from "./commits";
import { UNNAMED, withoutMergedFiles } from "./events";
import { decode, encode, type Told, toldSchema } from "./messages";
import type { Place, Replica } from "./replica";
import { SUBJECTS } from "./streams";

export type Carried = Extract<ConversationMessage, { type: "delta" | "request" | "answer" }>;

export function say({ id, ...message }: Carried, replica: Replica, place: Place): void {
  const { server, name, tell } = place;
  const subject = SUBJECTS.tell(replica.shared.log);
  if (message.type !== "request") {
    const data = encode(message);
    // The log gets the whole of a text, so a vast piece need not stream.
    if (data.length <= MAX_MESSAGE_BYTES) server.tell(subject, data);
    return;
  }
  const { key, request: given } = message;
  const request =
    given.type === "edit" ? { ...given, source: withoutMergedFiles(given.source) } : given;
  async function send(): Promise<void> {
    if (request.type === "edit")
      await replica.family.send({ snapshots: [request.snapshot], outputs: [] });
    const data = encode({ type: "request", key, request, by: name });
    const isLarge = data.length > MAX_MESSAGE_BYTES;
    server.tell(
      subject,
      isLarge ? encode({ type: "large", hash: await replica.family.store(data) }) : data,
    );
  }
  send().catch((error: unknown) =>
    tell({ type: "answer", id, key, error: { code: codeOf(error), message: messageOf(error) } }),
  );
}

/** Gives a function that stops listening. */
export function listenTo(replica: Replica, { server, local, tell }: Place): () => void {
  const { id, family } = replica;
  const requests = new Queue();

  async function pass(told: Told | undefined): Promise<void> {
    if (!replica.isMine) return;
    if (told?.type === "large")
      return pass(decode(toldSchema, (await family.fetch(told.hash)) ?? encode(0)));
    if (told?.type !== "request") return;
    const { request } = told;
    if (request.type === "edit") {
      const snapshots = [request.snapshot, request.base ?? []].flat();
      await local.putObjects(await family.receive({ snapshots, outputs: [] }));
    }
    tell({ ...told, id, by: told.by || UNNAMED });
  }

  return server.listen(SUBJECTS.tell(replica.shared.log), ({ data }) => {
    const told = decode(toldSchema, data);
    if (told?.type === "released") void replica.hearRelease(told.writer);
    else if (told?.type === "delta" || told?.type === "answer") tell({ ...told, id });
    // Its sender gets no answer, and says so.
    else requests.run(() => pass(told)).catch(() => {});
  });
}
