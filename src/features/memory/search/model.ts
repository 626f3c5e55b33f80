/** Xenova/all-MiniLM-L6-v2, quantised. Stored vectors and the thresholds hold for these weights only. */
export const MODEL = {
  baseURL: "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/",
  sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  dimensions: 384,
  /** Its name in Cache Storage. */
  cache: "fumehood-embedding-model",
};

/** More than the model reads, and it spares the tokenizer the rest. */
export const MAX_CHARACTERS = 2000;

export type Embed = (text: string) => Promise<Float32Array>;

export interface ModelFiles {
  tokenizer: Blob;
  tokenizerConfig: Blob;
  weights: Blob;
  runtime: Blob;
}

/** The worker answers each request once, in order: first the files, then texts. */
export type Request = ModelFiles | string;
export type Reply = { vector: Float32Array } | { error: string };
