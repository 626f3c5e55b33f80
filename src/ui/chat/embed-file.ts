import { createContext, type ReactNode } from "react";

/** Shows a workspace file that Markdown includes as an image. Without it, that is a link. */
export const EmbedFile = createContext<((link: string, alt: string) => ReactNode) | undefined>(
  undefined,
);
