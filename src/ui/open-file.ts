import { createContext } from "react";

/** Shows a workspace file in the workbench. */
export const OpenFile = createContext<(path: string) => void>(() => {});
