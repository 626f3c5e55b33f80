import { Brain, ChevronRight } from "lucide-react";
import { lazy, memo, type ReactNode } from "react";
import { Disclosure } from "../controls";
import { Enhanced } from "../enhanced";

export const loadMarkdown = (): Promise<typeof import("./markdown")> => import("./markdown");
const Markdown = lazy(loadMarkdown);

function Prose({ text }: { text: string }): ReactNode {
  return (
    <div className="prose">
      <Enhanced plain={<p className="verbatim">{text}</p>}>
        <Markdown text={text} />
      </Enhanced>
    </div>
  );
}

interface Props {
  text: string;
  reasoning?: string;
  scripted?: boolean;
}

export const Reply = memo(function Reply({ text, reasoning, scripted }: Props): ReactNode {
  return (
    <>
      {reasoning && (
        <Disclosure
          className="step reasoning"
          summary={
            <>
              <Brain />
              <span className="step-title">Reasoning</span>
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
        <div className="reply">
          {scripted && (
            <span className="badge" title="These words were written in advance">
              Scripted
            </span>
          )}
          <Prose text={text} />
        </div>
      )}
    </>
  );
});
