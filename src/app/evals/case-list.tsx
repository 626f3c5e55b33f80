import { ListPlus, Trash2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { BUILT_IN_CASES } from "../../playground";
import type { CaseRecord } from "../../storage/eval-records";
import { Button, Disclosure, IconButton } from "../../ui/controls";

type Shown = Pick<CaseRecord, "id" | "name" | "message" | "checkCommand" | "rubric">;

interface Props {
  saved: readonly Shown[];
  chosen: string[];
  onChoose(ids: string[]): void;
  onDelete(id: string): void;
  onSaveCase?(): void;
}

export function CaseList({ saved, chosen, onChoose, onDelete, onSaveCase }: Props): ReactNode {
  const [deleting, setDeleting] = useState<string>();
  const heading = useRef<HTMLHeadingElement>(null);

  function remove(id: string): void {
    heading.current?.focus();
    onDelete(id);
  }

  function tick(label: string, cases: readonly Shown[]): ReactNode {
    const ids = cases.map(({ id }) => id);
    const others = chosen.filter((id) => !ids.includes(id));
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={ids.every((id) => chosen.includes(id))}
        onChange={({ target }) => onChoose(target.checked ? [...others, ...ids] : others)}
      />
    );
  }

  const group = (title: string, cases: readonly Shown[]): ReactNode => (
    <ul className="cases" aria-label={title}>
      <li className="label">
        {tick(`All ${title.toLowerCase()}`, cases)}
        {title}
      </li>
      {cases.map((each) => (
        <li key={each.id}>
          {tick(each.name, [each])}
          <Disclosure className="case" summary={each.name}>
            <p className="verbatim">{each.message}</p>
            {each.checkCommand && (
              <p className="note verbatim">
                Check: <code>{each.checkCommand}</code>
              </p>
            )}
            {each.rubric && <p className="note verbatim">Rubric: {each.rubric}</p>}
          </Disclosure>
          {cases === saved &&
            (deleting === each.id ? (
              <Button
                kind="danger"
                autoFocus
                onBlur={() => setDeleting(undefined)}
                onClick={() => remove(each.id)}
              >
                Delete for good
              </Button>
            ) : (
              <IconButton
                label={`Delete ${each.name}`}
                icon={Trash2}
                onClick={() => setDeleting(each.id)}
              />
            ))}
        </li>
      ))}
    </ul>
  );

  return (
    <section>
      <header>
        <h3 ref={heading} tabIndex={-1}>
          Cases
        </h3>
        {onSaveCase && (
          <Button kind="quiet" icon={ListPlus} onClick={onSaveCase}>
            Save as a case
          </Button>
        )}
      </header>
      {saved.length > 0 ? (
        group("Your cases", saved)
      ) : (
        <p className="note">Your own appear here, once you save an open conversation as a case.</p>
      )}
      {group("Built-in cases", BUILT_IN_CASES)}
    </section>
  );
}
