export const isPdfPath = (path: string): boolean => /\.pdf$/i.test(path);

/** With the old formats, which are named and refused. */
export const isDocumentPath = (path: string): boolean =>
  /\.(pdf|doc[xm]?|dot[xm]|pp[ts][xm]?|pot[xm])$/i.test(path);
