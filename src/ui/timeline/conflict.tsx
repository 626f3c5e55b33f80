import { Check, CircleAlert } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { formatSize, toText } from "../../workspace/files";
import type { Region, Versions } from "../../workspace/line-merge";
import type { ReadObject } from "../../workspace/objects";
import type { Disagreement } from "../../workspace/three-way";
import type { FileEntry } from "../../workspace/tree";
import { Code } from "../code";
import { Button } from "../controls";
import { plural } from "../format";
import { Label, useLabel } from "../labels";
import { useLoaded } from "../use-loaded";
import { contentOf, type Picked, SIDES, type Side } from "./picks";

const CONTEXT_LINES = 3;
const MAX_PREVIEW_BYTES = 20_000;

interface Props {
  conflict: Disagreement;
  titles: Record<Side, string>;
  readObject: ReadObject;
  picked?: Picked;
  onPick(picked: Picked): void;
}

export function Conflict(props: Props): ReactNode {
  const { path, regions } = props.conflict;
  const settled = contentOf(props.conflict, props.picked) !== undefined;
  return (
    <section className="conflict" aria-label={path} data-settled={settled}>
      <h4>
        {settled ? <Check /> : <CircleAlert />}
        {path}
      </h4>
      {regions ? <ByRegion {...props} regions={regions} /> : <AsAWhole {...props} />}
    </section>
  );
}

function ByRegion({ regions, titles, picked, onPick }: Props & { regions: Region[] }): ReactNode {
  const texts = typeof picked === "object" ? picked : {};
  function takeAll(side: Side): void {
    const all = regions.flatMap((each, at) => (typeof each === "string" ? [] : [[at, each[side]]]));
    onPick(Object.fromEntries(all));
  }

  return (
    <>
      {regions.length > 3 && (
        <div className="ways">
          {SIDES.map((side) => (
            <Button key={side} kind="quiet" onClick={() => takeAll(side)}>
              Use “{titles[side]}” throughout
            </Button>
          ))}
        </div>
      )}
      {[...regions.entries()].map(([at, region]) =>
        typeof region === "string" ? (
          <Context key={at} text={region} first={at === 0} last={at === regions.length - 1} />
        ) : (
          <Choice
            key={at}
            versions={region}
            titles={titles}
            text={texts[at]}
            onText={(text) => onPick({ ...texts, [at]: text })}
          />
        ),
      )}
    </>
  );
}

/** The lines next to a conflict. */
function Context({
  text,
  first,
  last,
}: {
  text: string;
  first: boolean;
  last: boolean;
}): ReactNode {
  const label = useLabel();
  const lines = text.replace(/\r?\n$/, "").split(/\r\n?|\n/);
  const [head, tail] = [first ? 0 : CONTEXT_LINES, last ? 0 : CONTEXT_LINES];
  const hidden = lines.length - head - tail;
  if (hidden > 1) lines.splice(head, hidden, `… ${label(plural(hidden, "line"))}`);
  return text !== "" && <pre className="context">{lines.join("\n")}</pre>;
}

interface ChoiceProps extends Pick<Props, "titles"> {
  versions: Versions<string>;
  text?: string;
  onText(text: string): void;
}

function Choice({ versions, titles, text, onText }: ChoiceProps): ReactNode {
  const label = useLabel();
  const { base, ours, theirs } = versions;
  const [wantsOwn, setEditing] = useState(false);
  // A text area has only one kind of line ending.
  const lineEnd = /\r\n?|\n/.exec(ours + theirs + base)?.[0] ?? "\n";
  const both = ours + (/[^\r\n]$/.test(ours) ? lineEnd : "") + theirs;
  const editing = wantsOwn || ![undefined, ours, theirs, both].includes(text);
  const pick = (picked: string): void => {
    setEditing(false);
    onText(picked);
  };

  return (
    <div className="choice">
      <div className="ways">
        {SIDES.map((side) => (
          <Version
            key={side}
            title={titles[side]}
            chosen={!editing && text === versions[side]}
            onChoose={() => pick(versions[side])}
          >
            {versions[side] === "" ? (
              <p className="note">
                <Label>These lines are removed.</Label>
              </p>
            ) : (
              <Code code={versions[side]} />
            )}
          </Version>
        ))}
      </div>
      <div className="actions">
        <Button
          aria-pressed={!editing && text === both && ours !== "" && theirs !== ""}
          onClick={() => pick(both)}
        >
          Use both
        </Button>
        <Button
          aria-pressed={editing}
          onClick={() => {
            setEditing(true);
            onText(text ?? both);
          }}
        >
          Write my own
        </Button>
        {base !== "" && (
          <details>
            <summary className="note">
              <Label>Before either change</Label>
            </summary>
            <Code code={base} />
          </details>
        )}
      </div>
      {editing && (
        <textarea
          aria-label={label("Merged lines")}
          spellCheck={false}
          rows={Math.min(12, both.split(lineEnd).length + 1)}
          defaultValue={text}
          onChange={({ target }) => {
            setEditing(true);
            const typed = target.value.replaceAll("\n", lineEnd);
            // Without its last line ending, the text would run into the line that follows.
            onText(/[\r\n]$/.test(both) && /[^\r\n]$/.test(typed) ? typed + lineEnd : typed);
          }}
        />
      )}
    </div>
  );
}

function AsAWhole({ conflict, titles, readObject, picked, onPick }: Props): ReactNode {
  const { inTheWay } = conflict;
  return (
    <>
      <div className="ways">
        {SIDES.map((side) => (
          <Version
            key={side}
            title={titles[side]}
            chosen={side === picked}
            onChoose={() => onPick(side)}
          >
            <Preview file={conflict[side]} readObject={readObject} />
          </Version>
        ))}
      </div>
      {inTheWay.length > 0 && (
        <p className="note">
          <Label>
            One side has a file where the other has a folder. Taking this file removes{" "}
            {inTheWay.length === 1
              ? inTheWay[0]
              : `the ${plural(inTheWay.length, "file")} in that folder`}
            .
          </Label>
        </p>
      )}
    </>
  );
}

function Preview({ file, readObject }: { file?: FileEntry; readObject: ReadObject }): ReactNode {
  const label = useLabel();
  const { value: text } = useLoaded(
    useCallback(
      async () =>
        file && file.size <= MAX_PREVIEW_BYTES ? toText(await readObject(file.hash)) : undefined,
      [file, readObject],
    ),
  );
  if (text) return <Code code={text} />;
  return (
    <p className="note">
      {file ? label(`A file of ${label(formatSize(file.size))}.`) : label("No such file.")}
    </p>
  );
}

function Version({
  title,
  chosen,
  onChoose,
  children,
}: {
  title: string;
  chosen: boolean;
  onChoose(): void;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="version" data-chosen={chosen}>
      <div>
        <span className="file-name">{title}</span>
        <Button
          aria-pressed={chosen}
          aria-label={`Use this, from ${title}`}
          icon={chosen ? Check : undefined}
          onClick={onChoose}
        >
          Use this
        </Button>
      </div>
      {children}
    </div>
  );
}
