import { Failure } from "../../base/failure";

/** In characters. */
export const MAX_LENGTHS = {
  fact: 2000,
  document: 5_000_000,
  skill: 200_000,
  instructions: 32_000,
} as const;

const SUBJECTS = {
  fact: "A fact",
  document: "A document",
  skill: "A SKILL.md",
  instructions: "The standing instructions",
};

export function checkLength(kind: keyof typeof MAX_LENGTHS, length: number): void {
  if (length <= MAX_LENGTHS[kind]) return;
  const advice = kind === "fact" ? " Split it, or add it as a document." : "";
  throw new Failure(
    "too_long",
    `${SUBJECTS[kind]} may have at most ${MAX_LENGTHS[kind].toLocaleString("en")} characters.${advice}`,
  );
}

/** As it is stored: with one kind of line ending, and no byte-order mark. */
export function checkedText(kind: keyof typeof MAX_LENGTHS, text: unknown): string {
  if (typeof text !== "string") throw new Failure("bad_input", `${SUBJECTS[kind]} must be text.`);
  checkLength(kind, text.length);
  if (text.trim() === "" && kind !== "instructions")
    throw new Failure("bad_input", `${SUBJECTS[kind]} cannot be empty.`);
  return text
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .toWellFormed();
}
