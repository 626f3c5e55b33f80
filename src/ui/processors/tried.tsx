// A change that the agent proposes to itself, with what came of trying it.
import { Check, CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { EventOf } from "../../log/events";
import { useLabel } from "../labels";

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "gap" };

/** No line is cut or left out, since all of it would run. */
export function Tried({ event: { diff, findings } }: { event: EventOf<"agent_tried"> }): ReactNode {
  const label = useLabel();
  const lines = diff.trimEnd().split("\n");
  return (
    <div className="tried">
      <div className="diff wrapped">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <pre className="code" tabIndex={0}>
          <code>
            {[...lines.entries()].map(([at, line]) => (
              <span
                key={at}
                className={/^(---|\+\+\+) \w/.test(line) ? "gap" : LINE_CLASSES[line.charAt(0)]}
              >
                {line}
                {"\n"}
              </span>
            ))}
          </code>
        </pre>
      </div>
      <ul>
        {[...findings.entries()].map(([at, { name, passed, detail }]) => (
          <li key={at} className={passed ? "good" : "bad"}>
            {passed ? (
              <Check role="img" aria-label={label("Passed")} />
            ) : (
              <CircleAlert role="img" aria-label={label("Failed")} />
            )}
            <span className="verbatim">
              {name} {detail && <span className="note">{detail}</span>}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
