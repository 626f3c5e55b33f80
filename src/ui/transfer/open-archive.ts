import { createContext } from "react";

/** Imports an archive of conversations that was offered as a zip of files. */
export const OpenArchive = createContext<((archive: File) => void) | undefined>(undefined);
