const SAVED_OUTPUT = /^(?:\.\/|\/workspace\/)?\.outputs\/(\d+)\.txt$/;

/** Where `read_file` and `search_files` find a request's whole output. It is not in the workspace. */
export const savedOutputPath = (request: number): string => `.outputs/${request}.txt`;

export function requestOfSavedOutput(path: string): number | undefined {
  const [, request] = SAVED_OUTPUT.exec(path) ?? [];
  return request === undefined ? undefined : Number(request);
}
