import fc from "fast-check";
import { expect, test } from "vitest";
import { split } from "./split";

test("pieces lose no text, break no character, and know their lines", () => {
  const part = fc.constantFrom(
    "\n",
    "\n\n",
    "# Title\n",
    "word ",
    "End. ",
    "長い文章",
    "😀".repeat(99),
    "x".repeat(500),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 200, size: "max" }), (parts) => {
      const text = parts.join("");
      const pieces = [...split(text)];
      expect(
        pieces
          .map((piece) => piece.text)
          .join("")
          .replace(/\s/g, ""),
      ).toBe(text.replace(/\s/g, ""));
      for (const piece of pieces) {
        expect(piece.text.isWellFormed() && piece.text.length <= 900).toBe(true);
        expect(
          text
            .split("\n")
            .slice(piece.lines[0] - 1, piece.lines[1])
            .join("\n"),
        ).toContain(piece.text);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});
