// The questions of questions.txt, with their evidence hidden among generated filler.
import { readFileSync } from "node:fs";

const FILLER_EACH = 220;

// A, B: two of the person's topics. N: their name. O: someone else's. D: a day.
const TURNS = [
  "I spent most of D thinking about A and did not get anywhere.",
  "Sorry for the slow reply, A has taken up the whole week.",
  "O asked me how A was going and I did not know what to say.",
  "What would you do about A if you were me?",
  "No news on A yet. I will tell you when I hear something.",
  "Between A and B I have hardly had time to sit down.",
  "I had a long talk with O about A, which helped a bit.",
  "Can you remind me on D to sort out A?",
  "Things are a little better with A than they were last month.",
  "I keep changing my mind about A, it is driving me mad.",
  "Why does A always need attention just when B does?",
  "I made a list of what has to happen with A, and then lost the list.",
  "How much time do other people give to A, I wonder?",
  "It was a good day for once, no trouble with A at all.",
  "I would like to plan A properly this year instead of making it up as I go.",
  "Do you remember what I told you about A? It is much the same.",
  "I am worried about the money side of A, but that is for another day.",
  "I read an article about A on D and it was no use whatsoever.",
  "Where did we get to with A? I have lost the thread.",
  "O has a lot of opinions on A for someone who has never been near it.",
  "I dreamed about A last night, which shows you the state I am in.",
  "Let us leave A for now and go through B first.",
];
const REPLIES = [
  "That sounds like a lot, N. What is the hardest part of A at the moment?",
  "How did it go with A on D, N?",
  "N, when did you first start to think about A this way?",
  "Which matters more to you this week, N, A or B?",
  "Good to hear from you, N. Has anything changed with A?",
  "Here is a plan for A, N: write down what you know, and pick one thing to do by D.",
  "Who else have you talked to about A, N? O may have a view.",
  "Why do you think A has been on your mind, N?",
  "Well done, N. Does that leave more time for A?",
  "What would you like to happen with A, N, and how long do you have?",
];
const FACTS = [
  "N often brings up A, usually together with B.",
  "N asked for a reminder about A on D.",
  "N has not decided what to do about A.",
  "N discussed A with O and wants to come back to it.",
  "N likes to hear how O is getting on, and to talk about A.",
];
const ASIDES = [
  "Anyway, how are you?",
  "It has rained here since D.",
  "I must go and make some dinner.",
  "My friend says I work too much.",
  "The house is a mess and I do not care.",
  "I need a holiday.",
  "I was up early and it shows.",
  "Everything costs more than it did.",
  "The family send their love.",
  "I might go for a walk later.",
];
const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/** Every third question is for tuning. The rest are for reporting. */
export function makeSet() {
  const people = readPeople();
  const random = seeded(1);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const texts = new Set();
  const questions = [];
  for (const { name, topics, pairs } of people) {
    for (const [evidence, question] of pairs) {
      const text = evidence.startsWith("* ") ? evidence.slice(2) : `${name}: ${evidence}`;
      texts.add(text);
      questions.push({ name, question, text, tuning: questions.length % 3 === 0 });
    }
    const others = people.map((person) => person.name).filter((other) => other !== name);
    for (const full = texts.size + FILLER_EACH; texts.size < full; ) {
      const kind = random();
      const aside = random() < 0.4 ? ` ${pick(ASIDES)}` : "";
      const [template, mine] =
        kind < 0.6
          ? [`N: ${pick(TURNS)}${aside}`, "my "]
          : kind < 0.9
            ? [`Assistant: ${pick(REPLIES)}`, "your "]
            : [pick(FACTS), "their "];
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

function readPeople() {
  const file = readFileSync(new URL("questions.txt", import.meta.url), "utf8");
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
