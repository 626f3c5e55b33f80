import { unsupported } from "../../system/endings";
import { lower, upper } from "../../text/characters";
import type { Regex } from "../../text/regex";
import { readCode } from "../../text/regex-syntax";

export type Replacement = (match: (string | undefined)[]) => string;

type Piece = { text: string } | { group: number } | { casing: string };

const TOKEN = /\\(?:x[\da-fA-F]{1,2}|o[0-7]{1,3}|d\d{1,3}|.)|&|[^\\&]+/gsu;

/** The right side of `s`, for a regex if that is known. */
export function readReplacement(template: string, regex?: Regex): Replacement {
  const pieces = (template.match(TOKEN) ?? []).map((token): Piece => {
    if (token === "&") return { group: 0 };
    if (!token.startsWith("\\")) return { text: token };
    const body = token.slice(1);
    if (/^[LUluE]$/.test(body)) return { casing: body };
    if (!/^\d$/.test(body)) return { text: readCode(token, "sed")?.[0] ?? body };
    if (regex?.unsure.includes(Number(body)))
      throw unsupported(`${token} for an optional group inside a repeat`);
    if (regex && Number(body) > regex.groups)
      throw new Error(`invalid reference ${token} in the replacement`);
    return { group: Number(body) };
  });
  return (match) => {
    let [result, lasting, once] = ["", "E", ""];
    for (const piece of pieces) {
      if ("casing" in piece) {
        if (/[lu]/.test(piece.casing)) once = piece.casing;
        else lasting = piece.casing;
        continue;
      }
      let text = "text" in piece ? piece.text : (match[piece.group] ?? "");
      if (lasting !== "E") text = (lasting === "U" ? upper : lower)(text);
      if (once && text) [text, once] = [text.replace(/./su, once === "u" ? upper : lower), ""];
      result += text;
    }
    return result;
  };
}
