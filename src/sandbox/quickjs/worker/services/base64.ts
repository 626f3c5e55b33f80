/** Few enough to pass as arguments, and a multiple of three, so that only the last is padded. */
const CHUNK_BYTES = 3 * 1024;

export function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    const chunk = bytes.subarray(start, start + CHUNK_BYTES);
    text += btoa(Reflect.apply(String.fromCharCode, undefined, chunk));
  }
  return text;
}

/** Reads both alphabets up to the first "=", and skips any other character. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const [unpadded = ""] = text.split("=", 1);
  const digits = unpadded
    .replaceAll("-", "+")
    .replaceAll("_", "/")
    .replace(/[^A-Za-z0-9+/]/g, "");
  // One digit left over is less than a byte.
  const binary = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}
