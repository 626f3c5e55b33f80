import { Failure } from "../../base/failure";
import { Listeners } from "../../base/listeners";

export interface Vectors {
  read(collection: string): Promise<Map<string, Uint8Array>>;
  write(collection: string, changes: ReadonlyMap<string, Uint8Array | null>): Promise<void>;
}

export type MeaningStatus =
  | { state: "off" | "ready" }
  | { state: "downloading" | "indexing"; done: number; total: number }
  | { state: "failed"; message: string };

export class Meaning {
  status: MeaningStatus = { state: "off" };
  readonly onChange = new Listeners();

  constructor(readonly vectors: Vectors) {}

  async start(_options?: { baseURL?: string }): Promise<void> {
    throw new Failure("meaning_failed", "Search by meaning is not available yet.");
  }

  stop(): void {}

  async removeDownload(): Promise<void> {}
}
