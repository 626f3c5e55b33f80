// Fonts of symbols put their own signs in the places of letters.

const SYMBOL =
  " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_FROM_160 = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…";
const WINGDINGS: Record<number, string> = {
  74: "☺",
  76: "☹",
  111: "☐",
  168: "☐",
  223: "←",
  224: "→",
  232: "→",
  251: "✗",
  252: "✓",
  253: "☒",
  254: "☑",
};

export function symbol(font: string | undefined, code: number): string {
  const low = code % 0xf000;
  if (font === "Symbol") return SYMBOL[low - 32] ?? SYMBOL_FROM_160[low - 160] ?? "[symbol]";
  if (font === "Wingdings") return WINGDINGS[low] ?? "[symbol]";
  return code > 0xff && code < 0xe000 ? String.fromCharCode(code) : "[symbol]";
}

/** Typed in such a font, "5 mg" may show as 5 μg. Any other font has only private codes to name. */
export function inFont(text: string, font: string | undefined, ofPrivate = font): string {
  const isOfSymbols = /^(Symbol|W(ing|eb)dings( \d)?)$/.test(font ?? "");
  return text.replace(/[!-~\xA1-\xFF\uF021-\uF0FF]/g, (letter) => {
    const code = letter.charCodeAt(0);
    if (code > 0xff) return symbol(ofPrivate, code);
    return isOfSymbols ? symbol(font, code) : letter;
  });
}
