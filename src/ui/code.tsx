import { lazy, memo, type ReactNode } from "react";
import { CopyButton } from "./controls";
import { Enhanced } from "./enhanced";

const Script = memo(lazy(() => import("./highlight/script")));
const Python = memo(lazy(() => import("./highlight/python")));

const SCRIPT = /^([cm]?[jt]sx?|javascript|typescript|json)$/;
const PYTHON = /^(py|python3?)$/;
const MAX_HIGHLIGHTED_LENGTH = 50_000;

interface Props {
  code: string;
  language?: string;
  numbered?: boolean;
}

export function Code({ code, language = "", numbered = false }: Props): ReactNode {
  const text = code.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const Highlighted = SCRIPT.test(language) ? Script : PYTHON.test(language) && Python;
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
        {Highlighted && text.length <= MAX_HIGHLIGHTED_LENGTH ? (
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
