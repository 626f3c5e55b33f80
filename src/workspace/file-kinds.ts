// What a file that is not text is, going by its first bytes.

const KINDS = {
  zip: {
    starts: ["PK\x03\x04", "PK\x05\x06"],
    name: "a zip archive, as workbooks and Word files are",
  },
  // Excel 2 to 4 wrote their records with nothing around them.
  office: {
    starts: ["\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "\t\0\x04", "\t\x02", "\t\x04", "\t\b"],
    name: "an old or encrypted Office file",
  },
  pdf: { starts: ["%PDF-"], name: "a PDF" },
  sqlite: { starts: ["SQLite format 3\0"], name: "a SQLite database" },
  parquet: { starts: ["PAR1\x15"], name: "a Parquet file" },
  gzip: { starts: ["\x1F\x8B"], name: "compressed with gzip" },
  picture: { starts: ["\x89PNG", "\xFF\xD8\xFF", "GIF87a", "GIF89a"], name: "a picture" },
};

type Kind = keyof typeof KINDS;

export function kindOfBytes(bytes: Uint8Array): Kind | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 16));
  return (Object.keys(KINDS) as Kind[]).find((kind) =>
    KINDS[kind].starts.some((each) => start.startsWith(each)),
  );
}

/** To follow "It is". */
export const nameOfKind = (kind: Kind): string => KINDS[kind].name;

/** Only what may be text is advised to try an encoding. */
export function whyNotText(bytes: Uint8Array): string {
  const kind = kindOfBytes(bytes);
  if (kind === "pdf")
    return "it is a PDF. Code can read it as bytes, and read_file if it is named .pdf.";
  if (kind === "sqlite" || kind === "parquet")
    return `it is ${nameOfKind(kind)}. read_table reads it.`;
  if (kind) return `it is ${nameOfKind(kind)}. Code can read it as bytes.`;
  return bytes.includes(0)
    ? 'it has NUL bytes. Code can read it as bytes or, if it is UTF-16, with new TextDecoder("utf-16").'
    : 'it has another encoding. Code can name one, such as "latin1". Or save it again as UTF-8.';
}
