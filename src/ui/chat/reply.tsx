import { Brain, ChevronRight } from "lucide-react";
import { lazy, memo, type ReactNode } from "react";
import { Disclosure } from "../controls";
import { Enhanced } from "../enhanced";
import { Label, useLabel } from "../labels";

export const loadMarkdown = (): Promise<typeof import("./markdown")> => import("./markdown");
const Markdown = lazy(loadMarkdown);

/** A looping model writes text that takes a Markdown parser seconds: long, deep or full of marks. */
function isCostly(text: string): boolean {
  const marks = (block: string): number => block.match(/[*_[\]~<>]/g)?.length ?? 0;
  return (
    text.length > 100_000 ||
    /^(?:[ \t]{0,4}(?:[-+*>]|\d{1,9}[.)])[ \t]){20}|^>{20}|^[ \t]{100,}[-+*\d]/m.test(text) ||
    text
      .replace(/^```.*?^```/gms, "")
      .split(/\n(?=[\n|]|[-*\d]\S* )/)
      .some((block) => marks(block) > 1000)
  );
}

export function Prose({ text, fromEnd }: { text: string; fromEnd?: boolean }): ReactNode {
  const plain = <p className="verbatim">{text}</p>;
  return (
    <div className="prose" dir="auto">
      {isCostly(text) ? (
        plain
      ) : (
        <Enhanced plain={plain}>
          <Markdown text={text} fromEnd={fromEnd} />
        </Enhanced>
      )}
    </div>
  );
}

interface Props {
  text: string;
  reasoning?: string;
  scripted?: boolean;
}

export const Reply = memo(function Reply({ text, reasoning, scripted }: Props): ReactNode {
  const label = useLabel();
  return (
    <>
      {reasoning && (
        <Disclosure
          className="step reasoning"
          summary={
            <>
              <Brain />
              <span className="step-title">
                <Label>Reasoning</Label>
              </span>
              <span className="step-hint">
                {reasoning.trimEnd().slice(-300).split("\n").at(-1)}
              </span>
              <ChevronRight className="chevron" />
            </>
          }
        >
          <Prose text={reasoning} />
        </Disclosure>
      )}
      {text.trim() !== "" && (
        <div className="reply" part="reply">
          {scripted && (
            <span className="badge" title={label("These words were written in advance")}>
              <Label>Scripted</Label>
            </span>
          )}
          <Prose text={text} fromEnd />
        </div>
      )}
    </>
  );
});
