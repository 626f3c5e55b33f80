// Model-labelled. Whole messages, and the remembered fact that each should bring up unasked.

export const RELATED = [
  [
    "The user wants reports to start with a summary and fit on one page.",
    "Could you write up how the third quarter went for the board?",
  ],
  ["The user is allergic to peanuts.", "Is satay sauce safe for me to eat?"],
  ["The user is vegetarian.", "Suggest a dinner without meat"],
  ["The user has a dog called Rex.", "What should I feed my puppy?"],
  ["The user lives in Lisbon.", "What is there to do in Portugal this weekend?"],
  ["The user prefers TypeScript with strict types.", "Set up a JavaScript project for me"],
  ["The user drives an old Volvo.", "My car makes a grinding noise"],
  ["The user plays the cello.", "Recommend some music to practise"],
  ["The user's daughter is six.", "Ideas for my kid's birthday party?"],
  ["The user wants charts in blue and grey.", "Plot these numbers as a graph"],
  ["The user works as a nurse.", "I have a long shift at the hospital"],
  ["The user is training for a marathon.", "How far should I run on Sunday?"],
  ["Temperatures should be given in Celsius.", "How hot should the oven be?"],
  ["The user cannot drink coffee after noon.", "Should I have an espresso now?"],
  ["The production database is PostgreSQL 16.", "Write a SQL query for the top customers"],
  ["The user is afraid of flying.", "Book me a plane to Rome"],
];

export const UNRELATED = [
  "Hello!",
  "Thanks, that is great.",
  "Please continue.",
  "What is 17 times 23?",
  "Who painted the Mona Lisa?",
  "Explain how black holes evaporate.",
  "Tell me a joke.",
  "Why did the Roman Empire fall?",
  "Translate good morning into Swedish.",
  "I want you to make a haiku about autumn.",
  "Can you help me fix a leaking tap?",
  "What is the capital of Mongolia?",
  "Rename every file in this folder to lower case.",
  "How do vaccines work?",
  "I need to know the rules of cricket.",
  "xqzv blorf",
];
