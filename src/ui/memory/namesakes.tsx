// Adding something under a name that is taken.
import { type ReactNode, useState } from "react";
import { Button } from "../controls";
import { Dialog } from "../dialog";
import { plural } from "../format";

const MAX_NAMED = 10;

export type Answer = "replace" | "keep both" | "skip";

export type AskAbout = (names: string[]) => Promise<Answer>;

/** Gives the function that asks, and the dialog to render. A skill's name is in its text, so two cannot both be kept. */
export function useNamesakes(kind: "document" | "skill"): [AskAbout, ReactNode] {
  const [asked, setAsked] = useState<{ names: string[]; resolve(answer: Answer): void }>();
  const ask: AskAbout = (names) => new Promise((resolve) => setAsked({ names, resolve }));
  if (!asked) return [ask, null];

  const { names, resolve } = asked;
  const answer = (given: Answer) => (): void => {
    setAsked(undefined);
    resolve(given);
  };
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return [
    ask,
    <Dialog key={kind} title={`Replace ${plural(names.length, kind)}?`} onClose={answer("skip")}>
      <p className="dialog-body verbatim">
        You already have {names.slice(0, MAX_NAMED).join(", ")}
        {more}.
      </p>
      <footer>
        <Button data-first onClick={answer("skip")}>
          Keep the old
        </Button>
        {kind === "document" && <Button onClick={answer("keep both")}>Keep both</Button>}
        <Button kind="danger" onClick={answer("replace")}>
          Replace
        </Button>
      </footer>
    </Dialog>,
  ];
}
