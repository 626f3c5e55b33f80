import { RELATED, UNRELATED } from "../recall/messages.js";
import { makeSet } from "../recall/set.js";
import { withSearchPage } from "../support/search-page.js";

export const title = "recall@10 on a model-labelled set, with the real embedding model";

const share = (list, isTrue) => list.filter(isTrue).length / list.length;

export function measure(bench) {
  const set = makeSet();
  return withSearchPage(bench, set.passages, async (call) => [
    ...recallRows(set.questions, await call({ action: "recall", ...set })),
    ...(await offerRows("keyword", (input) => call({ ...input, baseURL: undefined }))),
    ...(await offerRows("fused", call)),
  ]);
}

function recallRows(questions, answers) {
  const results = questions.map((question, index) => ({ ...question, ...answers[index] }));
  const tuning = results.filter(({ tuning }) => tuning);
  const heldOut = results.filter(({ tuning }) => !tuning);
  const recall = (split, method) =>
    share(split, ({ found, evidence }) => found[method].includes(evidence));
  const rows = (name, split) =>
    Object.keys(answers[0].found).map((method) => ({
      name: `${split.length} ${name}: ${method}`,
      value: 100 * recall(split, method),
      unit: "%",
    }));
  const missed = (method, aim) => ({
    name: `held out, not in the first ten: ${method}`,
    value: 100 - 100 * recall(heldOut, method),
    unit: "%",
    target: { atMost: 100 - aim, name: `recall of ${aim} %` },
  });
  const [plain, ...others] = rows("held out", heldOut);
  return [
    { ...plain, target: { atMost: 55, name: "hard enough" } },
    ...others,
    missed("keyword", 62),
    missed("fused", 70),
    ...rows(
      "held out that share a word",
      heldOut.filter(({ sharesWord }) => sharesWord),
    ),
    ...rows("for tuning", tuning),
  ];
}

async function offerRows(method, call) {
  const facts = RELATED.map(([fact]) => fact);
  const offers = (messages) => call({ action: "offers", facts, messages });
  const related = await offers(RELATED.map(([, message]) => message));
  const unrelated = await offers(UNRELATED);
  return [
    {
      name: `${method}: paraphrases that bring up their fact`,
      value: related.filter((offered, index) => offered.includes(facts[index])).length,
      unit: `of ${related.length}`,
    },
    {
      name: `${method}: unrelated messages that bring up any`,
      value: unrelated.filter((offered) => offered.length > 0).length,
      unit: `of ${unrelated.length}`,
    },
  ];
}
