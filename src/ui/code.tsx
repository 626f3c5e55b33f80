import { lazy, memo, type ReactNode } from "react";
import { CopyButton } from "./controls";
import { Enhanced } from "./enhanced";

const Highlighted = memo(lazy(() => import("./highlight")));

const SCRIPT = /^([cm]?[jt]sx?|javascript|typescript|json)$/;
const MAX_HIGHLIGHTED_LENGTH = 50_000;

interface Props {
  code: string;
  language?: string;
  numbered?: boolean;
}

export function Code({ code, language = "", numbered = false }: Props): ReactNode {
  const text = code.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const rich = SCRIPT.test(language) && text.length <= MAX_HIGHLIGHTED_LENGTH;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <pre className={numbered ? "code numbered" : "code"} tabIndex={0}>
      {numbered && (
        <span className="line-numbers" aria-hidden>
          {text
            .split("\n")
            .map((_, index) => index + 1)
            .join("\n")}
        </span>
      )}
      <code>
        {rich ? (
          <Enhanced plain={text}>
            <Highlighted code={text} />
          </Enhanced>
        ) : (
          text
        )}
      </code>
    </pre>
  );
}

export function CodeBlock(props: Props): ReactNode {
  return (
    <div className="code-block">
      <Code {...props} />
      <CopyButton text={props.code} />
    </div>
  );
}
