import { type ReactNode, useCallback } from "react";
import type { Hash } from "../../log/events";
import { Label } from "../labels";
import { useLoaded } from "../use-loaded";
import { Picture } from "../viewers/image-view";

interface Props {
  name: string;
  hash: Hash;
  read(hash: Hash): Promise<Uint8Array>;
}

export default function DrawnImage({ name, hash, read }: Props): ReactNode {
  const { value: bytes, error } = useLoaded(useCallback(() => read(hash), [read, hash]));
  return (
    <div className="picture">
      {bytes ? <Picture path={`${name}.png`} alt={name} bytes={bytes} /> : <Label>{error}</Label>}
    </div>
  );
}
