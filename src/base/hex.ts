const PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

export const hexOf = (bytes: Uint8Array): string =>
  bytes.reduce((hex, byte) => hex + PAIRS[byte], "");

export const bytesOfHex = (hex: string): Uint8Array =>
  new Uint8Array(hex.length / 2).map((_, at) => Number.parseInt(hex.slice(at * 2, at * 2 + 2), 16));
