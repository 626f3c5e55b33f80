// An archive's files, each unpacked and checked when it is asked for.
import * as z from "zod";
import { codeOf, Failure, messageOf } from "../../base/failure";
import { pacer } from "../../base/pace";
import type { Hash } from "../../log/events";
import { type Chunk, chunksIn, sizeOf } from "../../storage/chunks";
import { MEGABYTE } from "../../workspace/files";
import { hashOf } from "../../workspace/objects";
import { archiveFiles, MANIFEST_PATH } from "../../workspace/transfer/incoming";
import { type Zip, type ZipEntry, zipEntries } from "../../workspace/transfer/read-zip";
import { checkLimit, chunkListPath, objectPath } from "./format";

/** These say all there is to say already. */
const REFUSALS = new Set(["bad_archive", "archive_too_large", "newer_format", "is_backup"]);

/**
 * An object is read once to check it and again to store it, and a chunk for each version that has it.
 * About this much of either is kept, to spare unpacking it again.
 */
const KEPT_BYTES = 32 * MEGABYTE;

export class Unpacker {
  readonly #pace: () => Promise<void>;
  readonly #objects = new Map<Hash, Uint8Array>();
  #objectBytes = 0;
  #chunks = new Map<Hash, Uint8Array>();
  #chunkBytes = 0;

  private constructor(
    private readonly files: ReadonlyMap<string, ZipEntry>,
    private readonly signal?: AbortSignal,
  ) {
    this.#pace = pacer(signal);
  }

  static async open(zip: Zip, signal?: AbortSignal): Promise<Unpacker> {
    const files = archiveFiles(await zipEntries(zip, { signal }));
    if (!files) {
      const message = `This is not a Fumehood archive: it has no ${MANIFEST_PATH}.`;
      throw new Failure("bad_archive", message);
    }
    for (const { size } of files.values()) checkLimit("bytes", size);
    return new Unpacker(files, signal);
  }

  /** Says where the fault is. */
  async checking<T>(part: string, work: () => T | Promise<T>): Promise<T> {
    await this.#pace();
    try {
      return await work();
    } catch (cause) {
      this.signal?.throwIfAborted();
      if (REFUSALS.has(codeOf(cause))) throw cause;
      const message = `This archive is damaged, so nothing was added. In ${part}: ${describe(cause)}.`;
      throw new Failure("bad_archive", message, { cause });
    }
  }

  /** Unpacked, or undefined if there is no such file. */
  fileSize(path: string): number | undefined {
    return this.files.get(path)?.size;
  }

  readFile(path: string, sha256?: Hash): Promise<Uint8Array> {
    return this.checking(path, async () => {
      const file = this.files.get(path);
      if (!file || file.problem) throw new Error(file?.problem ?? "it is missing");
      return checked(await file.read(), sha256);
    });
  }

  isChunked(hash: Hash): boolean {
    return this.files.has(chunkListPath(hash));
  }

  async objectSize(hash: Hash): Promise<number> {
    if (this.isChunked(hash)) return sizeOf(await this.#chunksOf(hash));
    return this.fileSize(objectPath(hash)) ?? (await this.readObject(hash)).length;
  }

  readonly readObject = async (hash: Hash): Promise<Uint8Array> => {
    const known = this.#objects.get(hash);
    if (known) return known;
    const bytes = await (this.isChunked(hash)
      ? this.#join(hash)
      : this.readFile(objectPath(hash), hash));
    this.#objectBytes += bytes.length;
    if (this.#objectBytes <= KEPT_BYTES) this.#objects.set(hash, bytes);
    return bytes;
  };

  async #join(hash: Hash): Promise<Uint8Array> {
    const chunks = await this.#chunksOf(hash);
    checkLimit("bytes", sizeOf(chunks));
    const whole = new Uint8Array(sizeOf(chunks));
    const known = this.#chunks;
    if (this.#chunkBytes > KEPT_BYTES) [this.#chunks, this.#chunkBytes] = [new Map(), 0];
    return this.checking(chunkListPath(hash), async () => {
      let at = 0;
      for (const chunk of chunks) {
        const bytes = known.get(chunk.hash) ?? (await this.readFile(objectPath(chunk.hash)));
        if (!this.#chunks.has(chunk.hash)) this.#chunkBytes += bytes.length;
        this.#chunks.set(chunk.hash, bytes);
        whole.set(bytes, at);
        at += chunk.size;
        await this.#pace();
      }
      return checked(whole, hash);
    });
  }

  #chunksOf(hash: Hash): Promise<Chunk[]> {
    const path = chunkListPath(hash);
    return this.checking(path, async () => chunksIn(await this.readFile(path)));
  }
}

async function checked(bytes: Uint8Array<ArrayBuffer>, sha256?: Hash): Promise<Uint8Array> {
  if (sha256 && (await hashOf(bytes)) !== sha256) throw new Error("its hash is wrong");
  return bytes;
}

function describe(error: unknown): string {
  const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
  const words = issue ? [issue.path.join("."), issue.message] : [messageOf(error)];
  return words.filter(Boolean).join(": ").slice(0, 300).replace(/\.$/, "");
}
