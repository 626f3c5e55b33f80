// Brings another conversation's files into this one.

import { noConversation, type Storage } from "../storage/storage";
import { unlessDropped } from "../workspace/objects";
import type { Changes } from "../workspace/snapshot";
import { changesOf, type MergePlan, planMerge } from "../workspace/three-way";
import type { FileEntry } from "../workspace/tree";
import type { MergeOptions } from "./api";
import { checkContent } from "./checks";
import { mergeBase, type Side } from "./merge-base";

export interface Merge extends MergePlan {
  /** `choices` has the content for each conflict. All or nothing. */
  apply(choices: Changes): Promise<void>;
}

/** Holds no lock, so a person can take their time over the conflicts. */
export async function prepareMerge(into: Side, from: Side, storage: Storage): Promise<Merge> {
  const plan = await planMerge({
    base: await mergeBase(into, from),
    ours: into.files.saved,
    theirs: from.files.saved,
  });
  const apply = (choices: Changes): Promise<void> =>
    storage.pauseCollection(async () => {
      // If the conversation still exists, so do its files, since collection is paused.
      const source = await storage.getConversation(from.journal.id);
      if (!source) throw noConversation(from.journal.id);
      if (plan.theirs.hash === plan.base.hash) return;
      await into.files.change((latest) => changesOf(plan, choices, latest), {
        merged: { title: source.title, snapshot: plan.theirs.hash },
      });
    });
  return { ...plan, apply };
}

export async function settle(merge: Merge, { resolve }: MergeOptions): Promise<string[]> {
  if (!resolve && merge.conflicts.length > 0) return merge.conflicts.map(({ path }) => path);
  const read = async (file?: FileEntry): Promise<Uint8Array | null> =>
    file ? merge.ours.readObject(file.hash) : null;
  const choices = new Map<string, Changes[string]>();
  for (const { path, base, ours, theirs } of merge.conflicts) {
    const versions = {
      base: (await read(base).catch(unlessDropped)) ?? null,
      ours: await read(ours),
      theirs: await read(theirs),
    };
    const content = await resolve?.({ path, ...versions });
    if (content !== null) checkContent(path, content);
    choices.set(path, content);
  }
  await merge.apply(Object.fromEntries(choices));
  return [];
}
