/** The variables that a run left. Only the sandbox that made a pack can read it. */
export interface Image {
  id: string;
  /** What the run changed. It is known by the image's id. */
  pack: Blob;
  /** The earlier packs that hold the rest. */
  needs: string[];
}

export type Packs = Map<string, Blob>;
