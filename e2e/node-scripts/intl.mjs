const show = (...values) => console.log(values.join(" | ").replaceAll("\u202f", " "));
const date = new Date("2024-03-05T14:07:09Z");

show(
  (1234567.891).toLocaleString(),
  (1234.5).toLocaleString("de-DE", { style: "currency", currency: "EUR" }),
  (2n ** 70n).toLocaleString(),
  Number.NaN.toLocaleString(),
  [1000, 2000].toLocaleString("de"),
);
show(
  [0.256, -0].map(
    new Intl.NumberFormat("en-US", { style: "percent", maximumFractionDigits: 1 }).format,
  ),
  Intl.NumberFormat("en", { notation: "compact" }).format(1.2e6),
);
show(
  date.toLocaleString(),
  date.toLocaleDateString(),
  date.toLocaleTimeString(),
  new Date(Number.NaN).toLocaleDateString(),
);
show(
  date.toLocaleDateString("en-US", { weekday: "long", month: "short", day: "numeric" }),
  date.toLocaleString("default", { month: "long" }),
  date.toLocaleTimeString("en-GB", { timeZone: "Asia/Tokyo" }),
  date.toLocaleDateString("en-US", { hour: "numeric" }),
  date.toLocaleDateString("fr", { dateStyle: "full" }),
);
show(Intl.DateTimeFormat().resolvedOptions().timeZone, date.getHours());
console.log(new Intl.DateTimeFormat("en-CA").formatToParts(date));
show(
  new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-1, "day"),
  new Intl.ListFormat("en").format(new Set(["a", "b", "c"])),
);
show(
  new Intl.PluralRules("en", { type: "ordinal" }).select(22),
  new Intl.DisplayNames(["en"], { type: "region" }).of("DE"),
  new Intl.Locale("ja").maximize().region,
  "i".toLocaleUpperCase("tr"),
);
console.log(
  [...new Intl.Segmenter("en", { granularity: "word" }).segment("Hi 👨‍👩‍👧")],
  [...new Intl.Segmenter().segment("é👨‍👩‍👧")].length,
);
try {
  (1).toLocaleString("en", { style: "currency" });
} catch (error) {
  show(error instanceof TypeError, error.message);
}
try {
  new Intl.DateTimeFormat("en", { timeZone: "Mars" });
} catch (error) {
  show(error instanceof RangeError);
}

const letters = [..."aAäåbBcChzZ 1209-éЖ中"];
let seed = 1;
const letter = () => {
  seed = (seed * 48271) % 2147483647;
  return letters[seed % letters.length];
};
const words = Array.from({ length: 1000 }, () => letter() + letter() + letter());
show(words.toSorted((a, b) => a.localeCompare(b)));
show(words.toSorted((a, b) => a.localeCompare(b, "sv", { numeric: true, sensitivity: "base" })));
show(words.toSorted(new Intl.Collator("cs").compare));
