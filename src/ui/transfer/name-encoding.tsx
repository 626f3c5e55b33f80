import { type ReactNode, useEffect, useState } from "react";
import type { Listing } from "../../workspace/transfer/incoming";
import { Button } from "../controls";
import { Dialog } from "../dialog";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";

/** What Windows writes a zip's names in, by its language. */
const ENCODINGS = {
  cp437: "Western European",
  shift_jis: "Japanese",
  gb18030: "Chinese, simplified",
  big5: "Chinese, traditional",
  "euc-kr": "Korean",
  ibm866: "Cyrillic",
  "windows-874": "Thai",
  "windows-1252": "Western European (Latin-1)",
};

interface Props {
  name: string;
  /** The zip as code page 437. */
  first: Listing;
  list(encoding: string): Promise<Listing>;
  onDone(listing?: Listing): void;
}

/** Asks how to read a zip's names, and shows what each answer makes of them. */
export function NameEncoding({ name, first, list, onDone }: Props): ReactNode {
  const label = useLabel();
  const [encoding, setEncoding] = useState("cp437");
  const [read, setRead] = useState<{ encoding: string; listing?: Listing; problem?: string }>({
    encoding,
    listing: first,
  });
  useEffect(() => {
    if (encoding === read.encoding) return;
    let isCurrent = true;
    list(encoding).then(
      (listing) => isCurrent && setRead({ encoding, listing }),
      (error) => isCurrent && setRead({ encoding, problem: problemOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [encoding, read.encoding, list]);

  return (
    <Dialog title={`Add ${name}`} onClose={() => onDone()}>
      <div className="dialog-body name-encoding">
        <p>
          <Label>
            Its file names are not UTF-8. Choose the encoding that makes them read right.
          </Label>
        </p>
        <label>
          <Label>Encoding</Label>
          <select data-first value={encoding} onChange={({ target }) => setEncoding(target.value)}>
            {Object.entries(ENCODINGS).map(([value, language]) => (
              <option key={value} value={value}>
                {label(language)}
              </option>
            ))}
          </select>
        </label>
        <code className="inset verbatim" role="status">
          {read.problem ? label(read.problem) : read.listing?.guessedNames?.join("\n")}
        </code>
      </div>
      <footer>
        <Button onClick={() => onDone()}>Cancel</Button>
        <Button
          kind="primary"
          disabled={read.encoding !== encoding || !read.listing}
          onClick={() => onDone(read.listing)}
        >
          Add
        </Button>
      </footer>
    </Dialog>
  );
}
