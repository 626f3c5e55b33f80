import { describeChanges } from "../../agent/notices";
import { messageOf } from "../../base/failure";
import type { EventOf } from "../../log/events";
import { savedOutputPath } from "../../log/saved-output";
import { cutMiddle } from "../../tools/long-output";
import type { ToolResult } from "../../tools/tool";
import { toBytes } from "../../workspace/files";
import { type Conflict, rebase } from "../../workspace/merge";
import { addObject, type NewObjects } from "../../workspace/objects";
import type { Edit, Snapshot } from "../../workspace/snapshot";
import type { TurnContext } from "../turn-context";

const MAX_OUTPUT_LENGTH = 20_000;

/** At four characters a token, one result takes at most a quarter of a small model's window. */
export function maxOutputLength({ model, models }: TurnContext): number {
  return Math.max(1000, Math.min(MAX_OUTPUT_LENGTH, models.window(model())));
}

export interface Started {
  before: Snapshot;
  ranCode: boolean;
  /** The id of the heap snapshot that has the code's variables. */
  image?: string;
  language?: "python";
}

/** Appends a call's result, with the files that it changed. */
export async function recordResult(
  context: TurnContext,
  request: EventOf<"tool_request">,
  {
    output,
    failed = false,
    cutOff,
    postponed,
    files: changes = {},
    madeBy,
    pictures,
    drawn,
    loaded,
    plan,
  }: ToolResult,
  started: Started | undefined,
): Promise<void> {
  const { journal, files, signal } = context;

  async function append(text: string, failed: boolean, edit?: Edit): Promise<void> {
    const objects: NewObjects = edit?.objects ?? new Map();
    const limit = maxOutputLength(context);
    const shown =
      text.length > limit
        ? {
            output: cutMiddle(text, limit, savedOutputPath(request.seq)),
            fullOutput: await addObject(objects, toBytes(text)),
          }
        : { output: text || "(empty)" };
    const body = {
      type: "tool_result",
      request: request.seq,
      failed,
      ...(cutOff && { cutOff }),
      ...(postponed && { postponed }),
      ...shown,
      ...edit?.change,
      ...(pictures && { pictures }),
      ...(drawn && { pictures: [drawn.name], drawn: await addObject(objects, drawn.bytes) }),
      ...(loaded && { loaded }),
      ...(plan && { plan }),
      ...(started?.image && { image: started.image }),
      ...(started?.image && started.language && { language: started.language }),
    } as const;
    // The turn is ending, so the agent must not answer with another request.
    if (signal.aborted) journal.appendQuietly("harness", body, objects);
    else journal.append("harness", body, objects);
  }

  if (!started || Object.keys(changes).length === 0) return append(output, failed);
  const before = madeBy?.from ?? started.before;
  // The model needs a list of the changes only if it did not write them itself.
  const listsChanges = started.ranCode || madeBy !== undefined;
  const remarks: string[] = [];
  for (const each of context.extensions)
    remarks.push(...((await each.afterChange?.(changes, before, signal)) ?? []));

  await files.exclusively(async (current) => {
    const notes: string[] = [];
    let edit: Edit | undefined;
    try {
      const merge = await rebase(changes, before, current);
      edit = await current.edit(merge.files);
      notes.push(...merge.conflicts.map(madeBy?.describe ?? describeConflict));
    } catch (error) {
      return append(
        `${listsChanges ? `${output}\n` : ""}No file was changed: ${messageOf(error)}`,
        true,
      );
    }
    if (edit?.change.changes.length && listsChanges)
      notes.unshift(`[files]\n${describeChanges(edit.change.changes)}`);
    return append([output, ...notes, ...remarks].join("\n"), failed, edit);
  });
}

const describeConflict = ({ path, keptAs }: Conflict): string =>
  `The user changed ${path} meanwhile, and their version stays.${keptAs ? ` Yours is in ${keptAs}.` : ""}`;
