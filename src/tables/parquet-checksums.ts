// A writer may give each page a checksum. hyparquet does not look at it.
import crc32 from "crc-32";
import type { FileMetaData } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";

/** Throws if a page of that column is not what was written. */
export function checkPages(file: ArrayBuffer, { row_groups }: FileMetaData, name: string): void {
  for (const { meta_data: chunk } of row_groups.flatMap(({ columns }) => columns)) {
    if (chunk?.path_in_schema[0] !== name) continue;
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const end = Math.min(file.byteLength, start + Number(chunk.total_compressed_size));
    const reader = { view: new DataView(file), offset: start };
    while (reader.offset < end) {
      const { crc, compressed_page_size: size } = parquetHeader(reader);
      if (crc === undefined) break;
      if (crc32.buf(new Uint8Array(file, reader.offset, size)) !== crc)
        throw new Error(`${name} has a wrong checksum`);
      reader.offset += size;
    }
  }
}
