import MiniSearch from "minisearch";

const TOP = 10;
const load = (name) => import(`/search/${name}.js`);
const firstIds = (hits) => hits.slice(0, TOP).map(({ id }) => id);
const ranked = (scores) =>
  [...scores].map(([id, score]) => ({ id, score })).sort((a, b) => b.score - a.score);

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The real model, which embeds each text once, so that a repeated query costs only the search. */
async function startMeaning(baseURL) {
  const { Meaning } = await load("meaning");
  const meaning = new Meaning({ read: async () => new Map(), write: async () => {} });
  const embed = meaning.embed.bind(meaning);
  const known = new Map();
  meaning.embed = (text) => known.get(text) ?? known.set(text, embed(text)).get(text);
  await meaning.start({ baseURL });
  return meaning;
}

async function indexOf(passages, meaning) {
  const { SearchIndex } = await load("search-index");
  const index = new SearchIndex("bench", meaning);
  await index.update(passages);
  if (meaning) await embedded(meaning);
  return index;
}

async function embedded(meaning) {
  await Promise.all([...meaning.indexers].map((indexer) => indexer.refresh()));
  meaning.showProgress();
  while (meaning.status.state === "indexing") await new Promise((next) => setTimeout(next, 20));
  if (meaning.status.state === "failed") throw new Error(meaning.status.message);
}

/** For each question, each method's first ten. */
async function recall({ passages, questions }, meaning) {
  const { KeywordIndex } = await load("keyword-index");
  const { VectorIndex } = await load("vector-index");
  const { fuse } = await load("fuse");
  const texts = new Map(passages.map(({ id, text }) => [id, text]));
  const plain = new MiniSearch({ fields: ["text"] });
  plain.addAll(passages);
  const keywords = new KeywordIndex();
  await keywords.update(texts, new AbortController().signal);
  const vectors = new VectorIndex("bench", meaning);
  vectors.update(texts);
  const [withoutModel, withModel] = [await indexOf(passages), await indexOf(passages, meaning)];

  const answers = [];
  for (const { question } of questions) {
    const [matches, cosines] = [keywords.search(question), await vectors.search(question)];
    answers.push({
      "plain MiniSearch": firstIds(plain.search(question)),
      keyword: firstIds(await withoutModel.search(question, { limit: TOP })),
      meaning: firstIds(ranked(cosines)),
      fused: firstIds(await withModel.search(question, { limit: TOP })),
      "fused, without variety": firstIds(fuse(matches, cosines, () => true)),
    });
  }
  return answers;
}

/** For each message, the facts that are offered unasked. */
async function offers({ facts, messages }, meaning) {
  const passages = facts.map((text) => ({ id: text, text }));
  const index = await indexOf(passages, meaning);
  const offered = [];
  for (const message of messages) {
    const hits = await index.search(message, { limit: TOP });
    offered.push(firstIds(hits.filter(({ close }) => close)));
  }
  return offered;
}

async function speed({ passages, queries }, meaning) {
  const times = { keyword: [], fused: [], long: [], embed: [], add: [] };
  let keyword;
  times.build = [await timed(async () => (keyword = await indexOf(passages)))];
  const fused = await indexOf(passages, meaning);
  for (const query of queries) {
    times.embed.push(await timed(() => meaning.embed(query)));
    times.keyword.push(await timed(() => keyword.search(query, { limit: TOP })));
    times.fused.push(await timed(() => fused.search(query, { limit: TOP })));
  }
  const all = passages.map(({ text }) => text).join(" ");
  for (let round = 0; round < 9; round++) {
    const long = all.slice(round * 1000, round * 1000 + 100_000);
    times.long.push(await timed(() => keyword.search(long, { limit: TOP })));
    passages.push({ id: `new ${round}`, text: `One more entry, number ${round}` });
    times.add.push(await timed(() => fused.update(passages)));
  }
  return times;
}

let starting;

export default async function run({ action, baseURL, ...input }) {
  if (baseURL) starting ??= startMeaning(baseURL);
  const meaning = baseURL && (await starting);
  // Apart, since one call to the page may take three minutes at most.
  if (action === "embed") for (const { text } of input.passages) await meaning.embed(text);
  else return { recall, offers, speed }[action](input, meaning);
}
