import { Failure } from "../base/failure";

/** Paths are relative, such as "src/a.ts". */
export type FileMap = Record<string, string | Uint8Array>;

/** `null` removes a file. */
export type FileChanges = Record<string, string | Uint8Array | null>;

export const MEGABYTE: number = 1024 * 1024;
export const MAX_FILE_BYTES: number = 100 * MEGABYTE;

export function checkFileSize(path: string, size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new Failure(
    "file_too_large",
    `${path} is ${Math.ceil(size / MEGABYTE)} MB. A file may be at most ${MAX_FILE_BYTES / MEGABYTE} MB.`,
  );
}

/** Always a fresh array: the caller may reuse its own, and storing a view stores its whole buffer. */
export function toBytes(data: string | Uint8Array): Uint8Array<ArrayBuffer> {
  return typeof data === "string" ? new TextEncoder().encode(data) : new Uint8Array(data);
}

/** The text, with any byte-order mark kept, or undefined if the bytes are not UTF-8 text. */
export function toText(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0)
      ? undefined
      : new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < MEGABYTE) return `${(bytes / 1024).toFixed(1)} kB`;
  return `${(bytes / MEGABYTE).toFixed(1)} MB`;
}
