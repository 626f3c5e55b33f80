// How a page has a worker save its variables, and bring them back.
import type { Packs } from "../storage/heaps";

export interface CaptureTask {
  /** The id to give the heap snapshot. */
  capture: string;
  /** It must need no earlier pack. */
  whole: boolean;
}

export interface RestoreTask {
  restore: string;
  packs: Packs;
}
