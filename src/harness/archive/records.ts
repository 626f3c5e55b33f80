// What a backup holds besides logs and objects. To add a kind, add it to the list at the end.
import * as z from "zod";
import type { Storage } from "../../storage/storage";

/** From a conversation's id on this side of the copy to its id on the other. */
export type Ids = ReadonlyMap<string, string>;

export interface RecordKind<Value = unknown> {
  /** Its file is `records/NAME.json`. */
  name: string;
  /** An archive whose record does not fit is refused whole. */
  schema: z.ZodType<Value>;
  read(storage: Storage, ids: Ids): Promise<Value>;
  /** It overwrites nothing, and adds nothing twice. `ids` has only the added conversations. */
  restore(storage: Storage, value: Value, ids: Ids): Promise<void>;
}

const withFirstScreen = (ids: Ids): Ids => new Map(ids).set("", "");

const drafts: RecordKind<{ log: string; text: string }[]> = {
  name: "drafts",
  schema: z.array(z.object({ log: z.string(), text: z.string() })),
  async read(storage, ids) {
    const all = [...withFirstScreen(ids)].map(async ([key, log]) => ({
      log,
      text: await storage.getDraft(key),
    }));
    return (await Promise.all(all)).filter(({ text }) => text !== "");
  },
  async restore(storage, value, ids) {
    const keys = withFirstScreen(ids);
    for (const { log, text } of value) {
      const key = keys.get(log);
      if (key !== undefined && (await storage.getDraft(key)) === "")
        await storage.setDraft(key, text);
    }
  },
};

export const RECORD_KINDS: readonly RecordKind[] = [drafts];
