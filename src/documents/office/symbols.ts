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
