// The body and the footer of a dialog that merges files.
import type { ComponentProps, ReactNode } from "react";
import { plural } from "../format";
import { Label, useLabel } from "../labels";
import { Conflicts } from "./conflicts";

interface Props extends ComponentProps<typeof Conflicts> {
  label: string;
  /** Shown once every conflict is settled. */
  note: string;
  buttons: ReactNode;
  /** The changes that need no decision. */
  children: ReactNode;
}

export function Settling({ label, note, buttons, children, ...conflicts }: Props): ReactNode {
  const text = useLabel();
  const { open } = conflicts.choices;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section className="comparison" aria-label={text(label)} tabIndex={0}>
        <Conflicts {...conflicts} />
        {children}
      </section>
      <footer>
        <p className="note spacer" role="status">
          <Label>{open > 0 ? `${plural(open, "file")} left to settle` : note}</Label>
        </p>
        {buttons}
      </footer>
    </>
  );
}
