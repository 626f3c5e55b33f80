// What previewed pages put in `localStorage`. It is stored as a draft of the conversation, so that it
// goes into backups and is deleted with it.
import * as z from "zod";
import { parseJson } from "../../models/loose-json";
import type { Items } from "../../preview/app";
import { draftKey } from "../../storage/draft-keys";
import type { Storage } from "../../storage/storage";

export interface DataPlace {
  storage: Storage;
  conversation: string;
}

const itemsSchema = z.array(z.tuple([z.string(), z.string()])).catch([]);

const keyOf = (conversation: string): string =>
  draftKey({ conversation, name: "preview data", tab: "" });

export const loadData = async ({ storage, conversation }: DataPlace): Promise<Items> =>
  itemsSchema.parse(parseJson(await storage.getDraft(keyOf(conversation))));

/** A page may store on every frame, so only the latest waits behind a write. */
export function dataSaver(
  { storage, conversation }: DataPlace,
  onFailure: (error: unknown) => void,
): (items: Items) => void {
  let waiting: Items | undefined;
  let isWriting = false;
  async function write(): Promise<void> {
    isWriting = true;
    while (waiting) {
      const text = waiting.length > 0 ? JSON.stringify(waiting) : "";
      waiting = undefined;
      await storage.setDraft(keyOf(conversation), text).catch(onFailure);
    }
    isWriting = false;
  }
  return (items) => {
    waiting = items;
    if (!isWriting) void write();
  };
}
