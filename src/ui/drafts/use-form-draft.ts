import { use, useMemo } from "react";
import type * as z from "zod/mini";
import { parseJson } from "../../models/loose-json";
import type { DraftState } from "./drafts";
import { DraftsContext, useDraftState } from "./use-draft";

/**
 * The fields that outlast a reload, and so go into backups. Any other, like a key or an address
 * that may hold one, lasts as long as the page.
 */
export type StoredFields<Fields> = {
  [Name in keyof Fields]?: Pick<z.ZodMiniType<Fields[Name]>, "safeParse">;
};

export interface FormDraft<Fields> {
  fields: Fields;
  isEdited: boolean;
  /** A key for a control that reads its text only once. */
  loads: number;
  change(fields: Partial<Fields>): void;
  /** After saving, or on Cancel. Escape keeps the draft. */
  discard(): void;
}

/** A form's fields, which outlast the form. Only those that differ from `initial` are kept. */
export function useFormDraft<Fields extends object>(
  name: string,
  initial: Fields,
  stored: StoredFields<NoInfer<Fields>>,
  conversation = "",
): FormDraft<Fields> {
  const draft = use(DraftsContext).of({ conversation, name });
  const state = useDraftState(draft);
  const edits = useMemo(() => editsIn(state, stored), [state, stored]);
  const fields = useMemo(() => ({ ...initial, ...edits }), [initial, edits]);
  return {
    fields,
    isEdited: Object.keys(edits).length > 0,
    loads: state.loads,
    change(changed) {
      const edited = Object.entries({ ...editsIn(draft.state, stored), ...changed }).filter(
        ([name, value]) => JSON.stringify(value) !== JSON.stringify(initial[name as keyof Fields]),
      );
      draft.set(textOf(edited), textOf(allowed(edited, stored)) ?? "");
    },
    discard: () => draft.set(undefined),
  };
}

type Entries = [name: string, value: unknown][];

const textOf = (entries: Entries): string | undefined =>
  entries.length > 0 ? JSON.stringify(Object.fromEntries(entries)) : undefined;

function editsIn<Fields>(
  { text = "{}", isUnchecked }: DraftState,
  stored: StoredFields<Fields>,
): Partial<Fields> {
  const entries = Object.entries(Object(parseJson(text)));
  return Object.fromEntries(isUnchecked ? allowed(entries, stored) : entries) as Partial<Fields>;
}

function allowed<Fields>(entries: Entries, stored: StoredFields<Fields>): Entries {
  return entries.flatMap(([name, value]) => {
    const schema = Object.hasOwn(stored, name) ? stored[name as keyof Fields] : undefined;
    const result = schema?.safeParse(value);
    return result?.success ? [[name, result.data]] : [];
  });
}
