import { type ReactNode, useCallback, useEffect, useState } from "react";
import { isDatabasePath } from "../../tables/formats";
import type { ReadOptions } from "../../tables/options";
import type { Outline, TableCalls } from "../../tables/protocol";
import { findJournals, readJournals } from "../../tables/sqlite/journals";
import { startTableWorker } from "../../tables/start-worker";
import { type Choice, type Note, TableFailure } from "../../tables/table";
import type { Snapshot } from "../../workspace/snapshot";
import { Button, Disclosure, Spinner } from "../controls";
import { plural } from "../format";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";
import { useLoaded } from "../use-loaded";
import { TableGrid } from "./table-grid";

const ENCODINGS = {
  "utf-8": "UTF-8",
  "windows-1252": "Western European (Windows)",
  macintosh: "Western European (Mac)",
  "utf-16le": "UTF-16",
  "utf-16be": "UTF-16, big-endian",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  shift_jis: "Japanese",
  gb18030: "Chinese, simplified",
  big5: "Chinese, traditional",
  "euc-kr": "Korean",
};
const MAX_NOTES = 50;

/** What the user can change comes first. */
const weightOf = ({ choices, isMinor }: Note): number => (isMinor ? 2 : choices?.length ? 0 : 1);
const byWeight = (one: Note, other: Note): number => weightOf(one) - weightOf(other);

interface Props {
  /** The workspace, for what lies beside a database. */
  files: Snapshot;
  path: string;
  bytes: Uint8Array;
  /** As a card in the chat. Otherwise it fills its parent. */
  compact?: boolean;
}

export default function TableView(props: Props): ReactNode {
  // What was chosen for one file says nothing about the next.
  return <Viewer key={props.path} {...props} />;
}

function Viewer({ files, path, bytes, compact = false }: Props): ReactNode {
  const label = useLabel();
  const [options, setOptions] = useState<ReadOptions>({});
  const { table, problem, sheets } = useTable(files, bytes, path, options);
  const choose = (chosen: ReadOptions) =>
    setOptions({
      ...options,
      ...chosen,
      types: { ...options.types, ...chosen.types },
      skipRows: [...(options.skipRows ?? []), ...(chosen.skipRows ?? [])],
    });
  const asksEncoding =
    options.encoding || problem?.choices?.some(({ options }) => options.encoding);
  const { sheet, ...readingOptions } = options;
  const { rowCount = 0, columns = [], notes = [] } = table?.outline ?? {};

  return (
    <div className="table-view" data-compact={compact}>
      {table && columns.length > 0 ? (
        <TableGrid path={path} {...table} />
      ) : (
        <div className="empty">
          {problem && (
            <p role="alert">
              <Label>{problem.text}</Label>
            </p>
          )}
          {problem && <Choices choices={problem.choices} onChoose={choose} />}
          {table && (
            <p>
              <Label>This table is empty.</Label>
            </p>
          )}
          {!problem && !table && <Spinner />}
        </div>
      )}
      <div className="table-bar">
        <span className="note" role="status">
          {table && `${label(plural(rowCount, "row"))}, ${label(plural(columns.length, "column"))}`}
          {!problem && !table && label("Reading…")}
        </span>
        {sheets && sheets.names.length > 1 && (
          <Select
            label={isDatabasePath(path) ? "Table" : "Sheet"}
            value={String(sheet ?? sheets.chosen)}
            items={sheets.names.map((name) => [name, name])}
            onChange={(sheet) => setOptions({ sheet })}
          />
        )}
        {asksEncoding && (
          <Select
            label="Encoding"
            value={options.encoding ?? "utf-8"}
            items={Object.entries(ENCODINGS).map(([value, name]) => [value, label(name)])}
            onChange={(encoding) => choose({ encoding })}
          />
        )}
        {Object.keys(readingOptions).length > 0 && (
          <button type="button" className="link note" onClick={() => setOptions({ sheet })}>
            <Label>Undo my choices</Label>
          </button>
        )}
        {notes.length > 0 && (
          <Disclosure
            key={JSON.stringify(options)}
            openAtFirst={notes.some(({ isMinor }) => !isMinor)}
            className="table-notes"
            summary={label(`${plural(notes.length, "note")} on reading`)}
          >
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
            <ul tabIndex={0} aria-label={label("Notes on reading")}>
              {notes
                .toSorted(byWeight)
                .slice(0, MAX_NOTES)
                .map(({ text, choices }) => (
                  <li key={text}>
                    {label(text)} <Choices choices={choices} onChoose={choose} />
                  </li>
                ))}
              {notes.length > MAX_NOTES && (
                <li>
                  <Label>And {notes.length - MAX_NOTES} more.</Label>
                </li>
              )}
            </ul>
          </Disclosure>
        )}
      </div>
    </div>
  );
}

interface Reading {
  table?: { outline: Outline; show: TableCalls["show"] };
  problem?: Note;
  /** These outlast a reading, so that a sheet that fails can be left. */
  sheets?: Outline["sheets"];
}

function useTable(files: Snapshot, bytes: Uint8Array, path: string, options: ReadOptions): Reading {
  const [reading, setReading] = useState<Reading>({});
  const { readObject } = files;
  // As text, so that a change to another file does not start the reading again.
  const { value: beside } = useLoaded(
    useCallback(async () => JSON.stringify(await findJournals(files, path)), [files, path]),
  );
  useEffect(() => {
    if (beside === undefined) return;
    const stop = new AbortController();
    const update = (next: Reading) => {
      if (!stop.signal.aborted) setReading(({ sheets }) => ({ sheets, ...next }));
    };
    async function read(): Promise<void> {
      const journals = await readJournals({ readObject }, JSON.parse(beside ?? "[]"));
      const { open, show } = startTableWorker(stop.signal);
      const outline = await open(bytes, path, options, journals);
      update({ table: { outline, show }, sheets: outline.sheets });
    }
    update({});
    read().catch((error) =>
      update({ problem: error instanceof TableFailure ? error.note : { text: problemOf(error) } }),
    );
    return () => stop.abort();
  }, [bytes, path, options, beside, readObject]);
  return reading;
}

function Choices(props: { choices?: Choice[]; onChoose(options: ReadOptions): void }): ReactNode {
  if (!props.choices?.length) return null;
  return (
    <span className="actions">
      {props.choices.map(({ label, options }) => (
        <Button key={label} onClick={() => props.onChoose(options)}>
          {label}
        </Button>
      ))}
    </span>
  );
}

function Select(props: {
  label: string;
  value: string;
  items: [value: string, label: string][];
  onChange(value: string): void;
}): ReactNode {
  const label = useLabel();
  return (
    <select
      aria-label={label(props.label)}
      value={props.value}
      onChange={({ target }) => props.onChange(target.value)}
    >
      {props.items.map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}
