// Reads a specification and the files that it names, from a snapshot or from a sandbox in mid-run.
import { Failure, messageOf } from "../base/failure";
import { isJsonObject } from "../log/events";
import { MEGABYTE } from "../workspace/files";
import { partsOf, type Spec } from "./chart";

const MAX_SPEC_BYTES = 10 * MEGABYTE;
const MAX_DATA_BYTES = 30 * MEGABYTE;

const invalid = (message: string): Failure => new Failure("bad_chart", message);

export function checkSpecSize(size: number): void {
  if (size > MAX_SPEC_BYTES)
    throw invalid(`It is over ${MAX_SPEC_BYTES / MEGABYTE} MB. Put its data in a file.`);
}

export function parseSpec(text: string): Spec {
  let spec: unknown;
  try {
    spec = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw invalid(`It is not JSON: ${messageOf(error)}.`);
  }
  if (isJsonObject(spec)) return spec;
  throw invalid("A Vega-Lite specification is an object, with data, mark and encoding.");
}

export const urlsIn = (spec: Spec): string[] => [
  ...new Set(
    [...partsOf(spec)].flatMap(([key, { url }]) =>
      key === "data" && typeof url === "string" ? url : [],
    ),
  ),
];

/** `file` is the one that `url` names, if there is any. */
export function checkedData<File extends { path: string; size: number }>(
  url: string,
  file: File | undefined,
): File {
  if (!file)
    throw invalid(
      `Its data, ${JSON.stringify(url.slice(0, 200))}, is not a workspace file. Charts cannot reach the network.`,
    );
  if (file.size > MAX_DATA_BYTES)
    throw invalid(
      `${file.path} is over ${MAX_DATA_BYTES / MEGABYTE} MB. Aggregate it with code, and chart the result.`,
    );
  return file;
}
