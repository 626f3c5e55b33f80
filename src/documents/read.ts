// The page's side of the readers. Each file is parsed in a worker, which can be ended.

import wasmPath from "@embedpdf/pdfium/pdfium.wasm?url&no-inline";
import { ask, askWorker } from "../base/ask-worker";
import { codeOf, messageOf } from "../base/failure";
import { startWorker } from "../base/platform";
import { Queue } from "../base/queue";
import { kindOfBytes } from "../workspace/file-kinds";
import { toText } from "../workspace/files";
import { BAD_DOCUMENT, identify, unreadable } from "./identify";
import type { OfficeView } from "./office/blocks";
import officeWorker from "./office/document-worker?worker&url";
import pdfWorker from "./pdf/document-worker?worker&url";
import type { DrawnPage, PdfRequest, PdfSummary } from "./pdf/protocol";
import type { DocumentText } from "./text";

const JOB = { code: BAD_DOCUMENT, timeMs: 120_000, advice: "Split it into smaller files." };

const named = (path: string) => (error: unknown) => {
  throw codeOf(error) === BAD_DOCUMENT ? unreadable(path, messageOf(error), error) : error;
};

export interface OpenPdf extends PdfSummary {
  text(): Promise<DocumentText>;
  /** `side` is the longer one, in pixels. */
  draw(page: number, side: number, signal?: AbortSignal): Promise<DrawnPage>;
  close(): void;
}

/** It holds a worker until it is closed, or `signal` aborts. */
export async function openPdf(
  path: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<OpenPdf> {
  signal?.throwIfAborted();
  const worker = startWorker(new URL(pdfWorker, import.meta.url), BAD_DOCUMENT);
  const close = (): void => {
    signal?.removeEventListener("abort", close);
    worker.terminate();
  };
  signal?.addEventListener("abort", close);
  const send = <Result>(request: PdfRequest): Promise<Result> =>
    ask<Result>(worker, { ...JOB, request, signal }).catch(named(path));
  const queue = new Queue();
  try {
    const wasm = new URL(wasmPath, import.meta.url).href;
    return {
      ...(await send<PdfSummary>({ type: "open", file: asMessage(bytes), wasm })),
      text: () => send({ type: "text" }),
      // One at a time, so that a page which has scrolled away is never drawn.
      draw: (page, side, unwanted) =>
        queue.run(() => {
          unwanted?.throwIfAborted();
          return send<DrawnPage>({ type: "draw", page, side });
        }),
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

const asMessage = (bytes: Uint8Array): Blob => new Blob([bytes as Uint8Array<ArrayBuffer>]);

function askOffice<Result>(
  want: "text" | "view",
  path: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<Result> {
  const job = { ...JOB, request: { want, file: asMessage(bytes) }, signal };
  return askWorker<Result>(new URL(officeWorker, import.meta.url), job).catch(named(path));
}

export const viewOffice = (
  path: string,
  bytes: Uint8Array,
  signal: AbortSignal,
): Promise<OfficeView> => askOffice("view", path, bytes, signal);

export async function readDocument(
  path: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<DocumentText> {
  // Many programs export a web page, RTF or plain text under this name.
  const text = /\.doc$/i.test(path) && !kindOfBytes(bytes) && toText(bytes);
  if (text) return { text, places: [], unread: [], hasWords: true, isPdf: false };
  if (identify(path, bytes) === "office") return askOffice("text", path, bytes, signal);
  const pdf = await openPdf(path, bytes, signal);
  return pdf.text().finally(pdf.close);
}

const MAX_KEPT_LENGTH = 30_000_000;

/** By hash, with the last used at the end. */
const kept = new Map<string, DocumentText>();

/** Paging and searching parse a file once. */
export async function readStored(
  { path, hash }: { path: string; hash: string },
  readObject: (hash: string) => Promise<Uint8Array>,
  signal: AbortSignal,
): Promise<DocumentText> {
  const document = kept.get(hash) ?? (await readDocument(path, await readObject(hash), signal));
  kept.delete(hash);
  kept.set(hash, document);
  let length = 0;
  for (const [key, { text }] of [...kept].reverse()) {
    length += text.length;
    if (length > MAX_KEPT_LENGTH) kept.delete(key);
  }
  return document;
}
