/** Not SVG, which is a document: it is read as text, and is never given a URL on this origin. */
export const isImagePath = (path: string): boolean =>
  /\.(png|jpe?g|gif|webp|avif|bmp)$/i.test(path);

/** Only the types that providers take. */
export function imageType(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  if (start.startsWith("\x89PNG")) return "image/png";
  if (start.startsWith("\xFF\xD8\xFF")) return "image/jpeg";
  if (start.startsWith("GIF8")) return "image/gif";
  return /^RIFF.{4}WEBP/s.test(start) ? "image/webp" : undefined;
}
