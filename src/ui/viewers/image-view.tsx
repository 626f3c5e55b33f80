import { type ReactNode, useEffect, useState } from "react";
import { toText } from "../../workspace/files";
import { extensionOf } from "../format";

/**
 * In an `img`, SVG runs no script and loads nothing. It gets a data URL because a blob URL, opened
 * in a tab, would run its scripts on this origin.
 */
export const svgUrl = (svg: string): string =>
  `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;

export function Picture({
  path,
  bytes,
  alt = path,
}: {
  path: string;
  bytes: Uint8Array;
  alt?: string;
}): ReactNode {
  const [url, setUrl] = useState<string>();
  const [broken, setBroken] = useState<string>();
  useEffect(() => {
    if (extensionOf(path) === "svg") return setUrl(svgUrl(withNamespace(toText(bytes) ?? "")));
    const made = URL.createObjectURL(
      new Blob([bytes as Uint8Array<ArrayBuffer>], { type: "image/png" }),
    );
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [path, bytes]);
  if (url && broken === url)
    return <span className="note">{path} is not an image that the browser can show.</span>;
  return <img src={url} alt={alt} onError={() => setBroken(url)} />;
}

/** SVG that was written for a web page lacks it. */
const withNamespace = (svg: string): string =>
  svg.trim().replace(/<svg(?![^>]*\sxmlns\s*=)/, '<svg xmlns="http://www.w3.org/2000/svg"');
