import { baseName } from "./format";

export function download(path: string, content: Uint8Array | Blob): void {
  // With its own type, a page that the model wrote could be opened on this origin.
  const blob = new Blob([content as BlobPart], { type: "application/octet-stream" });
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: baseName(path),
  });
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}
