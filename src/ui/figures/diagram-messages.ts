export interface Request {
  source: string;
  isDark: boolean;
}

/** The frame answers with this at once, and later with a drawing or an error. */
export const STARTED = "started";

export const FORBIDDEN = "This site's content policy forbids it.";

/** A frame's first message brings Mermaid's code. */
export type Message = Request & { library?: string };

export interface Drawing {
  svg: string;
  width: number;
  height: number;
  /** What the author wrote for those who cannot see it, if anything. */
  description: string;
}
