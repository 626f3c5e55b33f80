// The conflicts of a merge, and what the user has chosen for them.
import { type ReactNode, useState } from "react";
import type { ReadObject } from "../../workspace/objects";
import type { Changes } from "../../workspace/snapshot";
import type { Disagreement } from "../../workspace/three-way";
import { Button } from "../controls";
import { useFormDraft } from "../drafts/use-form-draft";
import { plural } from "../format";
import { Label } from "../labels";
import { Conflict } from "./conflict";
import { contentOf, keyOf, type Picked, picksSchema, type Side } from "./picks";

const CONFLICTS_A_PAGE = 20;

const STORED = { picks: picksSchema };

interface Choices {
  picks: Record<string, Picked>;
  settled: Changes;
  /** How many are not settled. */
  open: number;
  pick(conflict: Disagreement, picked: Picked): void;
  discard(): void;
}

/** They are a draft of the conversation `id`, under `name`. */
export function useChoices(conflicts: Disagreement[], name: string, id: string): Choices {
  const {
    fields: { picks },
    change,
    discard,
  } = useFormDraft<{ picks: Record<string, Picked> }>(name, { picks: {} }, STORED, id);
  const settled = conflicts.flatMap((conflict) => {
    const content = contentOf(conflict, picks[keyOf(conflict)]);
    return content === undefined ? [] : [[conflict.path, content] as const];
  });
  return {
    picks,
    settled: Object.fromEntries(settled),
    open: conflicts.length - settled.length,
    pick: (conflict, picked) => change({ picks: { ...picks, [keyOf(conflict)]: picked } }),
    discard,
  };
}

interface Props {
  conflicts: Disagreement[];
  choices: Choices;
  titles: Record<Side, string>;
  readObject: ReadObject;
}

export function Conflicts({ conflicts, choices, ...rest }: Props): ReactNode {
  const [shown, setShown] = useState(CONFLICTS_A_PAGE);
  return (
    <>
      {conflicts.length > 0 && (
        <h3>
          <Label>{plural(conflicts.length, "file")} changed on both sides</Label>
        </h3>
      )}
      {conflicts.slice(0, shown).map((conflict) => (
        <Conflict
          {...rest}
          key={conflict.path}
          conflict={conflict}
          picked={choices.picks[keyOf(conflict)]}
          onPick={(picked) => choices.pick(conflict, picked)}
        />
      ))}
      {conflicts.length > shown && (
        <Button onClick={() => setShown(shown + CONFLICTS_A_PAGE)}>Show more conflicts</Button>
      )}
    </>
  );
}
