// The functions that the `sqlite3` program has beside the library's.
import type { Connection } from "../../../../../tables/sqlite/connection";
import { defineSeries } from "../../../../../tables/sqlite/series";
import type { SqlValue } from "../../../../../tables/sqlite/values";
import { decode, encode } from "../../system/bytes";
import type { Call } from "../../system/call";

const [DETERMINISTIC, DIRECT_ONLY] = [0x800, 0x80000];

const textOf = (value?: SqlValue) => (value instanceof Uint8Array ? decode(value) : String(value));

export function defineExtras(connection: Connection, { files }: Call): void {
  const define = (name: string, flags: number, work: (...args: SqlValue[]) => SqlValue) =>
    connection.define(name, { kind: "scalar", count: work.length, flags }, (_, args) =>
      work(...args),
    );

  defineSeries(connection);
  define("regexp", DETERMINISTIC, (pattern, text) =>
    pattern === null || text === null
      ? null
      : BigInt(
          new RegExp(textOf(pattern).replace(/\\([^\w^$\\.*+?()[\]{}|])/g, hex), "su").test(
            textOf(text),
          ),
        ),
  );
  define("readfile", DIRECT_ONLY, (name) =>
    files.isFile(textOf(name)) ? files.read(textOf(name)) : null,
  );
  define("writefile", DIRECT_ONLY, (name, content) => {
    const bytes = content instanceof Uint8Array ? content.slice() : encode(textOf(content ?? ""));
    files.write(textOf(name), bytes);
    return BigInt(bytes.length);
  });
}

/** JavaScript refuses a needless backslash. */
const hex = (_: string, character: string) => `\\u{${character.charCodeAt(0).toString(16)}}`;
