import path from "path-browserify";
import type { Connection } from "../../../tables/sqlite/connection";
import { journalsOf } from "../../../tables/sqlite/journals";
import { formatSize } from "../../../workspace/files";
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { MAX_WRITTEN_BYTES } from "../../limits";
import { loadBundle } from "../load-bundle";
import type { PartUrls } from "../protocol";
import type { Handlers, TableCalls } from "../system-calls";
import type * as Tables from "../tables/main";
import { asInteger, asText, GuestError } from "./guest-error";
import type { HostCalls } from "./host-calls";
import type { Run } from "./run";

const MAX_PRINTED_NOTES = 20;

const printed = new WeakMap<Run, Set<string>>();

/** Once a run, and past any redirection, so that no guess goes unseen. */
export function printNotes(run: Run, file: string, notes: string[]): void {
  const seen = printed.get(run) ?? new Set();
  printed.set(run, seen);
  const more = notes.length - MAX_PRINTED_NOTES;
  const shown =
    more > 0 ? [...notes.slice(0, MAX_PRINTED_NOTES), `And ${more} more, in rows.notes.`] : notes;
  for (const line of shown.map((note) => `[${file}: ${note}]\n`)) {
    if (!seen.has(line)) run.print("stderr", line);
    seen.add(line);
  }
}

async function loadTables(urls: PartUrls): Promise<typeof Tables> {
  const tables = await loadBundle<typeof Tables>(urls.tables, "The table libraries");
  tables.locateEngines(urls);
  return tables;
}

export function bytesIfAny(run: Run, file: string): Uint8Array | undefined {
  try {
    return run.files.readBytes(file);
  } catch (error) {
    if (error instanceof GuestError && error.details.code === "ENOENT") return undefined;
    throw error;
  }
}

export function journalsBeside(run: Run, file: string) {
  const inner = path.relative(WORKSPACE_ROOT, path.resolve(run.cwd, file)).normalize();
  return journalsOf(inner, (journal) => {
    const content = run.tree.get(journal);
    return content instanceof Uint8Array ? content : undefined;
  });
}

/** One process's side of "fumehood:data". Files are parsed here, outside the guest. */
export function tableCalls(
  run: Run,
  hostCalls: HostCalls,
  connectionOf: (id: unknown) => Connection,
) {
  const { urls, limits } = run.job;
  let read: ReturnType<typeof Tables.tableReader> | undefined;
  let batches: Tables.Delivery["batches"] | undefined;
  let given: unknown[][] = [];
  let givenLength = 0;

  const handlers: Handlers<TableCalls> = {
    startTableRead(file, options) {
      const bytes = run.files.readBytes(file);
      const absolute = path.resolve(run.cwd, asText(file));
      const journals = journalsBeside(run, absolute);
      return hostCalls.startHere(async () => {
        read ??= (await loadTables(urls)).tableReader();
        const delivery = await read(bytes, asText(file), options, limits.memoryBytes, journals);
        batches = delivery.batches;
        printNotes(run, asText(file), delivery.head.notes);
        return { ...delivery.head, path: absolute };
      });
    },
    startTableLoad(database, file, options) {
      const bytes = run.files.readBytes(file);
      const source = { bytes, path: asText(file), journals: journalsBeside(run, asText(file)) };
      return hostCalls.startHere(async () => {
        const { load } = await loadTables(urls);
        const loaded = await load(() => connectionOf(database), source, options);
        printNotes(run, source.path, loaded.notes);
        return loaded;
      });
    },
    takeRows() {
      const json = batches?.next().value;
      if (json === undefined) batches = undefined;
      return json;
    },
    giveRows(sheet, json) {
      givenLength += asText(json).length;
      if (givenLength > MAX_WRITTEN_BYTES) {
        [given, givenLength] = [[], 0];
        throw new GuestError(`The rows are over ${formatSize(MAX_WRITTEN_BYTES)} as JSON.`);
      }
      const index = asInteger(sheet);
      given[index] = [...(given[index] ?? []), JSON.parse(asText(json))];
    },
    startTableWrite(file, sheets, how) {
      const { options, reads } = Object(how);
      const rowsOf = (index: number) => given[index]?.flat() ?? [];
      const rows = Array.isArray(sheets)
        ? Object.fromEntries(sheets.map((name, index) => [name, rowsOf(index)]))
        : rowsOf(0);
      [given, givenLength] = [[], 0];
      const target = path.resolve(run.cwd, asText(file));
      return hostCalls.startHere(async (isAwaited) => {
        const { write } = await loadTables(urls);
        const place = { path: asText(file), absolute: target, bytes: bytesIfAny(run, target) };
        const { bytes, notes } = await write(place, rows, options, reads);
        if (!isAwaited()) return;
        run.files.mkdir(path.dirname(target), true);
        run.files.write(target, "w", bytes);
        printNotes(run, asText(file), notes);
      });
    },
    startCellsRead(file, range) {
      const bytes = run.files.readBytes(file);
      return hostCalls.startHere(async () => {
        const { cells, notes } = await (await loadTables(urls)).readCellsOf(bytes, range);
        printNotes(run, asText(file), notes);
        return cells;
      });
    },
    startCellsWrite(file, json) {
      const target = path.resolve(run.cwd, asText(file));
      return hostCalls.startHere(async (isAwaited) => {
        const { writeCells } = await loadTables(urls);
        const { bytes, notes } = await writeCells(
          run.files.readBytes(target),
          JSON.parse(asText(json)),
        );
        if (!isAwaited()) return;
        run.files.write(target, "w", bytes);
        printNotes(run, asText(file), notes);
      });
    },
  };
  return { handlers, isDelivering: () => batches !== undefined };
}
