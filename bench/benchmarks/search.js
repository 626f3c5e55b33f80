import { stressSet } from "../recall/set.js";
import { summarise } from "../support/race.js";
import { withSearchPage } from "../support/search-page.js";

const ENTRIES = 10_000;

export const title = "search over 10,000 entries; medians of 300 queries, or of 9 rounds";

export async function measure(bench) {
  const set = stressSet();
  // Texts repeat, to spare minutes of embedding. Each entry is still indexed and compared on its own.
  const passages = Array.from({ length: ENTRIES }, (_, index) => ({
    id: String(index),
    text: set.passages[index % set.passages.length].text,
  }));
  const queries = set.questions.map(({ question }) => question);
  const times = await withSearchPage(bench, set.passages, (call) =>
    call({ action: "speed", passages, queries }),
  );
  const row = (name, key, more) => ({ name, ...summarise(times[key]), unit: "ms", ...more });
  const target = { atMost: 50 };
  const build = row("build the keyword index", "build");
  return [
    row("keyword search", "keyword", { target }),
    row("fused search, besides embedding the query", "fused", { target }),
    row("embed the query", "embed"),
    row("keyword search with a 100 kB query", "long"),
    build,
    row("add one entry", "add", {
      target: { atMost: build.value / 10, name: "a tenth of a build" },
    }),
  ];
}
