// The questions of everyday.txt and stress.txt, with their evidence hidden among generated filler.
import { readFileSync } from "node:fs";
import { everydayFiller, stressFiller } from "./filler.js";

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/** One user's past. Nothing was tuned on it, and it must not be changed to suit a result. */
export function everydaySet() {
  const others = ["Sam", "Jo", "Denise", "Imran", "Priya", "Felix", "Mum", "Dad"];
  const sections = readSections("everyday.txt").map((each) => ({ ...each, name: "Noor", others }));
  return makeSet(sections, everydayFiller, 100);
}

/** Ten people's. Every third question was used for tuning. */
export function stressSet() {
  const people = readSections("stress.txt");
  const othersOf = (person) => people.filter((each) => each !== person).map(({ name }) => name);
  return makeSet(
    people.map((person) => ({ ...person, others: othersOf(person) })),
    stressFiller,
    220,
  );
}

function makeSet(sections, filler, fillerEach) {
  const random = seeded(1);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const texts = new Set();
  const questions = [];
  for (const { name, others, topics, pairs } of sections) {
    for (const [evidence, question] of pairs) {
      const text = evidence.startsWith("* ") ? evidence.slice(2) : `${name}: ${evidence}`;
      texts.add(text);
      questions.push({ question, text });
    }
    for (const full = texts.size + fillerEach; texts.size < full; ) {
      const [template, mine] = filler(random, pick);
      const topic = () => pick(topics).replace(/^my /, mine);
      const slots = { A: topic(), B: topic(), N: name, O: pick(others), D: pick(DAYS) };
      if (slots.A !== slots.B) texts.add(template.replace(/\b[ABNOD]\b/g, (slot) => slots[slot]));
    }
  }
  // Shuffled, so that a tie does not favour the evidence.
  const order = [...texts].map((text) => ({ text, place: random() }));
  const passages = order
    .sort((a, b) => a.place - b.place)
    .map(({ text }, index) => ({ id: String(index), text }));
  const ids = new Map(passages.map(({ id, text }) => [text, id]));
  return {
    passages,
    questions: questions.map(({ text, ...rest }) => ({ ...rest, evidence: ids.get(text) })),
  };
}

function readSections(path) {
  const file = readFileSync(new URL(path, import.meta.url), "utf8");
  const [, ...sections] = file.split(/^# /m);
  return sections.map((section) => {
    const [heading, ...lines] = section.trim().split("\n");
    const [name, topics] = heading.split(": ");
    return { name, topics: topics.split(", "), pairs: lines.map((line) => line.split(" | ")) };
  });
}

function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
