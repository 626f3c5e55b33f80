import { Globe } from "lucide-react";
import type { ReactNode } from "react";
import { isJsonObject } from "../../log/events";
import type { CallRecord } from "../../log/tool-calls";
import { asText, parseJson } from "../../models/loose-json";
import { useLabel } from "../labels";

const MAX_SHOWN = 12;

/** A long result is cut in the middle, so it is searched and not parsed whole. */
const RESULT = /"title":("(?:[^"\\]|\\.)*"),"url":("(?:[^"\\]|\\.)*")/g;

function sourcesOf({
  request: { name, input },
  result,
}: CallRecord): [url: string, title: string][] {
  if (result?.failed !== false) return [];
  if (name === "read_page" && isJsonObject(input))
    return [[asText(input.url), result.output.split("\n", 1)[0] ?? ""]];
  if (name !== "web_search") return [];
  return [...result.output.matchAll(RESULT)].map(([, title = "", url = ""]) => [
    asText(parseJson(url)),
    asText(parseJson(title)),
  ]);
}

/** The pages that a call, or its code, found or read. */
export function Sources({ call }: { call: CallRecord }): ReactNode {
  const label = useLabel();
  const sources = [...new Map([call, ...call.hostCalls].flatMap(sourcesOf))].filter(
    ([url]) => /^https?:/i.test(url) && URL.canParse(url),
  );
  if (sources.length === 0) return null;
  return (
    <ul className="chips" aria-label={label("Sources")}>
      {sources.slice(0, MAX_SHOWN).map(([url, title]) => (
        <li key={url}>
          <a className="chip" href={url} title={url} target="_blank" rel="noreferrer">
            <Globe />
            <span className="chip-name">{title.slice(0, 60)}</span>
            <span className="chip-note">{new URL(url).hostname}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}
