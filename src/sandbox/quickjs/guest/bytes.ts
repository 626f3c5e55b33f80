import { invalidArgument } from "./errors";

/** The same memory, as bytes. */
export function viewBytes(data: unknown): Uint8Array {
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  throw invalidArgument("data", "string or an instance of Buffer, TypedArray, or DataView", data);
}
