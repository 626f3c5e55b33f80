// Templates for the entries that no question asks about. Each comes with the word that stands for "my".

// A, B: two of the section's topics. N: the speaker's name. O: someone else's. D: a day.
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

const OPENINGS = [
  "Quick update on A.",
  "Back to A for a minute.",
  "O was asking about A again.",
  "Still no progress with A.",
  "D is set aside for A.",
  "Feeling better about A today.",
  "Slightly worried about A, honestly.",
  "Spent an hour on A and another on B.",
  "Nothing new on A since D.",
  "Talked A over with O.",
  "Keep putting off A.",
  "One more thought about A.",
];
const SMALL_TALK = [
  "It has been pouring since D and my coat is still wet.",
  "I slept badly, so bear with me.",
  "O sends love and says hello.",
  "Next door are having a party, by the sound of it.",
  "I have twenty minutes before my next call.",
  "This week has gone by far too fast.",
  "Lovely sunshine here for once, so I am sitting outside.",
  "There is a queue round the block at the new bakery.",
  "I should really go to bed early tonight.",
  "Typing this on a very crowded bus.",
  "Thanks, that makes much more sense now.",
  "O is coming over on D, so the place needs a tidy.",
  "I think a cup of tea is called for.",
  "They are digging up our road again.",
  "Sorry, got distracted by someone at the door.",
  "It is already dark at half past four.",
  "I might be overthinking all of this.",
  "Half the street has a cold at the moment.",
  "Saw a heron on my way in this morning.",
  "Let us pick this up again on D.",
  "That list was useful, I have printed it out.",
  "O thinks I take on too much, and may have a point.",
  "The weekend cannot come soon enough.",
  "I had a haircut and nobody has noticed.",
  "Everything seems to cost more than last year.",
  "Just back from the shops with everything except bread.",
  "Could you make that a little shorter?",
  "I will try it and report back.",
  "We had a quiet evening in, which was overdue.",
  "There is frost on the inside of the window.",
  "Good news can wait, I am starving.",
  "I bumped into an old school friend in town.",
  "My to-do list is longer than when I started.",
  "O and I went for a wander after lunch.",
  "Is that normal, or am I just unlucky?",
  "The clocks changed and I am all over the place.",
  "I promised myself a day with no screens.",
  "Somebody has left a mattress in the lane.",
  "Not sure yet, ask me again tomorrow.",
  "It went better than expected, on the whole.",
];
const ANSWERS = [
  "Happy to help with A whenever you are ready.",
  "It may be easier to take A one step at a time.",
  "Shall we look at A first, and leave B for D?",
  "It sounds as if A is going in the right direction.",
  "Plenty of people find A harder than they expect.",
  "Tell me a little more about A and we can make a plan.",
  "O might be a good person to ask about A.",
  "There is no need to settle A today.",
];
const CLOSINGS = [
  "Let me know how it goes.",
  "Short lists often help.",
  "Get some rest if you can.",
  "That is real progress, N.",
  "We can come back to it on D.",
  "Would a reminder be useful?",
  "Small steps still count.",
  "Enjoy your evening.",
];

export function stressFiller(random, pick) {
  const kind = random();
  const aside = random() < 0.4 ? ` ${pick(ASIDES)}` : "";
  if (kind < 0.6) return [`N: ${pick(TURNS)}${aside}`, "my "];
  return kind < 0.9 ? [`Assistant: ${pick(REPLIES)}`, "your "] : [pick(FACTS), "their "];
}

export function everydayFiller(random, pick) {
  const kind = random();
  if (kind < 0.35) return [`N: ${pick(OPENINGS)} ${pick(SMALL_TALK)}`, "my "];
  if (kind < 0.75) return [`N: ${pick(SMALL_TALK)} ${pick(SMALL_TALK)}`, "my "];
  return [`Assistant: ${pick(ANSWERS)} ${pick(CLOSINGS)}`, "your "];
}
