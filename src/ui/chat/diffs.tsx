import { type ReactNode, useCallback } from "react";
import type { Hash } from "../../log/events";
import type { ConversationFiles } from "../../playground";
import type { Snapshot } from "../../workspace/snapshot";
import type { Difference } from "../../workspace/tree";
import { plural } from "../format";
import { Label, useLabel } from "../labels";
import { textDiff } from "../text-diff";
import { useLoaded } from "../use-loaded";

const MAX_FILES = 20;
const MAX_LINES = 300;

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "gap" };

interface FileDiff {
  path: string;
  summary: string;
  lines: string[];
}

export default function Diffs({
  files,
  before,
  after,
}: {
  files: ConversationFiles;
  before?: Hash;
  after: Hash;
}): ReactNode {
  const label = useLabel();
  const { value, error } = useLoaded(
    useCallback(async () => {
      const differences = await files.at(before).diff(files.at(after));
      const shown = differences.slice(0, MAX_FILES).map((each) => diffOf(files.at(after), each));
      return { diffs: await Promise.all(shown), more: differences.length - shown.length };
    }, [files, before, after]),
  );
  if (!value)
    return (
      error && (
        <p className="note">
          <Label>{error}</Label>
        </p>
      )
    );
  return (
    <>
      {value.diffs.map(({ path, summary, lines }) => (
        <div className="diff" key={path}>
          <div className="diff-title">
            <span>{path}</span>
            <span>{label(summary)}</span>
          </div>
          {lines.length > 0 && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
            <pre className="code" tabIndex={0}>
              <code>
                {[...lines.entries()].map(([at, line]) => (
                  <span key={at} className={LINE_CLASSES[line.charAt(0)]}>
                    {line.startsWith("@") ? label(line.slice(1)) : line.slice(0, 1000)}
                    {"\n"}
                  </span>
                ))}
              </code>
            </pre>
          )}
        </div>
      ))}
      {value.more > 0 && (
        <p className="note">
          <Label>And {plural(value.more, "more file")}.</Label>
        </p>
      )}
    </>
  );
}

async function diffOf({ readObject }: Snapshot, difference: Difference): Promise<FileDiff> {
  const { summary, hunks } = await textDiff(readObject, difference);
  const lines = hunks.flatMap(({ newStart, lines }) => [
    ...(newStart > 1 ? [`@Line ${newStart}`] : []),
    ...lines,
  ]);
  const more =
    lines.length > MAX_LINES ? [`@${plural(lines.length - MAX_LINES, "more line")}`] : [];
  return { path: difference.path, summary, lines: [...lines.slice(0, MAX_LINES), ...more] };
}
