import type { ReactNode } from "react";
import { isJsonObject } from "../../log/events";
import { useLabel } from "../labels";

/** Control and format characters could hide or reorder what a person is asked to approve. */
const INVISIBLE = /((?![\n\t])[\p{Cc}\p{Cf}])/u;

/** A tool's input, exactly, as names and values instead of JSON. */
export function Fields({ value }: { value: unknown }): ReactNode {
  const label = useLabel();
  if (typeof value === "string" && value !== "") {
    const parts = value.split(INVISIBLE).map((part, index) => ({ part, index }));
    return (
      <span className="verbatim">
        {parts.map(({ part, index }) =>
          index % 2 === 0 ? (
            part
          ) : (
            <mark key={index}>
              U+{part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}
            </mark>
          ),
        )}
      </span>
    );
  }
  const entries = Array.isArray(value)
    ? value.map((item, index): [string, unknown] => [`${index + 1}.`, item])
    : Object.entries(isJsonObject(value) ? value : {});
  if (entries.length === 0) {
    const empty = value === "" || (typeof value === "object" && value !== null);
    return <span className="literal">{empty ? label("(empty)") : String(value)}</span>;
  }
  return (
    <dl className="fields">
      {entries.map(([name, item]) => (
        <div key={name}>
          <dt>
            <Fields value={name} />
          </dt>
          <dd>
            <Fields value={item} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
