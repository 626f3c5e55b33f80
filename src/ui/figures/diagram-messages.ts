export interface Request {
  source: string;
  isDark: boolean;
}

export interface Drawing {
  svg: string;
  width: number;
  height: number;
  /** What the author wrote for those who cannot see it, if anything. */
  description: string;
}
