import { structuredPatch } from "diff";
import { type ReactNode, useCallback } from "react";
import type { ConversationFiles } from "../../harness/conversation-files";
import type { Hash } from "../../log/events";
import { formatSize, MEGABYTE, toText } from "../../workspace/files";
import type { Snapshot } from "../../workspace/snapshot";
import type { Difference, FileEntry } from "../../workspace/tree";
import { plural } from "../format";
import { useLoaded } from "../use-loaded";

const MAX_FILES = 20;
const MAX_LINES = 300;
const MAX_DIFF_MS = 50;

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
  const { value, error } = useLoaded(
    useCallback(async () => {
      const differences = await files.at(before).diff(files.at(after));
      const shown = differences.slice(0, MAX_FILES).map((each) => diffOf(files.at(after), each));
      return { diffs: await Promise.all(shown), more: differences.length - shown.length };
    }, [files, before, after]),
  );
  if (!value) return error && <p className="note">{error}</p>;
  return (
    <>
      {value.diffs.map(({ path, summary, lines }) => (
        <div className="diff" key={path}>
          <div className="diff-title">
            <span>{path}</span>
            <span>{summary}</span>
          </div>
          {lines.length > 0 && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
            <pre className="code" tabIndex={0}>
              <code>
                {[...lines.entries()].map(([at, line]) => (
                  <span key={at} className={LINE_CLASSES[line.charAt(0)]}>
                    {line.replace(/^@/, "").slice(0, 1000)}
                    {"\n"}
                  </span>
                ))}
              </code>
            </pre>
          )}
        </div>
      ))}
      {value.more > 0 && <p className="note">And {plural(value.more, "more file")}.</p>}
    </>
  );
}

async function diffOf(snapshot: Snapshot, { path, before, after }: Difference): Promise<FileDiff> {
  const textOf = async (file?: FileEntry): Promise<string | undefined> =>
    !file ? "" : file.size > MEGABYTE ? undefined : toText(await snapshot.readObject(file.hash));
  const [from, to] = await Promise.all([textOf(before), textOf(after)]);
  const patch =
    from === undefined || to === undefined
      ? undefined
      : structuredPatch(path, path, from, to, "", "", { context: 3, timeout: MAX_DIFF_MS });
  if (!patch) {
    const sizes = [before, after].map((file) => (file ? formatSize(file.size) : "no file"));
    return { path, summary: `${sizes.join(" → ")}, too large or not text`, lines: [] };
  }
  const lines = patch.hunks.flatMap(({ newStart, lines }) => [
    ...(newStart > 1 ? [`@Line ${newStart}`] : []),
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  const more =
    lines.length > MAX_LINES ? [`@${plural(lines.length - MAX_LINES, "more line")}`] : [];
  return {
    path,
    summary: `+${count("+")} −${count("-")}`,
    lines: [...lines.slice(0, MAX_LINES), ...more],
  };
}
