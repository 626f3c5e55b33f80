import { pacer } from "./pace";

export type Write = (bytes: Uint8Array) => Promise<void>;

type Writing = (stream: WritableStream<Uint8Array>) => Promise<void>;

export async function writtenBytes(work: Writing): Promise<Uint8Array<ArrayBuffer>> {
  const pieces: Uint8Array[] = [];
  await work(new WritableStream({ write: (piece) => void pieces.push(piece) }));
  return joinBytes(pieces, pacer());
}

/** The browser keeps a large one on disk, and not in the page's memory. */
export async function writtenBlob(work: Writing): Promise<Blob> {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const blob = new Response(readable).blob();
  // It would say only that fetching failed.
  blob.catch(() => {});
  await work(writable);
  return blob;
}

/** Closes the stream when `work` has written all, and aborts it if that fails. */
export async function writeTo(
  stream: WritableStream<Uint8Array>,
  work: (write: Write) => Promise<void>,
): Promise<void> {
  const writer = stream.getWriter();
  try {
    await work((bytes) => writer.write(bytes));
    await writer.close();
  } catch (error) {
    writer.abort(error).catch(() => {});
    throw error;
  }
}

export const lengthOf = (pieces: readonly Uint8Array[]): number =>
  pieces.reduce((sum, { length }) => sum + length, 0);

export async function joinBytes(
  pieces: readonly Uint8Array[],
  pace?: () => Promise<void>,
): Promise<Uint8Array<ArrayBuffer>> {
  const whole = new Uint8Array(lengthOf(pieces));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
    await pace?.();
  }
  return whole;
}
