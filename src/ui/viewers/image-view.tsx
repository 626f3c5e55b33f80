import { type ReactNode, useEffect, useState } from "react";
import { svgUrl, withNamespace } from "../../base/svg";
import { toText } from "../../workspace/files";
import { extensionOf } from "../format";
import { Label } from "../labels";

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
    return (
      <span className="note">
        <Label>{path} is not an image that the browser can show.</Label>
      </span>
    );
  return <img src={url} alt={alt} onError={() => setBroken(url)} />;
}
