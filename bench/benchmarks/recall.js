import { RELATED, UNRELATED } from "../recall/messages.js";
import { everydaySet, stressSet } from "../recall/set.js";
import { withSearchPage } from "../support/search-page.js";

export const title = "recall@10 on two model-labelled sets, with the real embedding model";

const share = (list, isTrue) => list.filter(isTrue).length / list.length;

export function measure(bench) {
  const [everyday, stress] = [everydaySet(), stressSet()];
  const heldOut = { ...stress, questions: stress.questions.filter((_, index) => index % 3 !== 0) };
  return withSearchPage(bench, [...everyday.passages, ...stress.passages], async (call) => [
    ...withTargets(await recallRows("everyday", everyday, call)),
    ...Object.values(await recallRows("stress", heldOut, call)),
    ...(await offerRows("keyword", (input) => call({ ...input, baseURL: undefined }))),
    ...(await offerRows("fused", call)),
  ]);
}

/** By method. */
async function recallRows(name, { passages, questions }, call) {
  const answers = await call({ action: "recall", passages, questions });
  const row = (method) => ({
    name: `${name}, ${questions.length} questions: ${method}`,
    value: 100 * share(questions, ({ evidence }, at) => answers[at][method].includes(evidence)),
    unit: "%",
  });
  return Object.fromEntries(Object.keys(answers[0]).map((method) => [method, row(method)]));
}

function withTargets({ "plain MiniSearch": plain, ...others }) {
  const missed = ({ name, value }, aim) => ({
    name: `${name}, not in the first ten`,
    value: 100 - value,
    unit: "%",
    target: { atMost: 100 - aim, name: `recall of ${aim} %` },
  });
  return [
    { ...plain, target: { atMost: 55, name: "hard enough" } },
    ...Object.values(others),
    missed(others.keyword, 62),
    missed(others.fused, 70),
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
