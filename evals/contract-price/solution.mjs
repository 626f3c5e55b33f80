import fs from "node:fs";

// The figures are those that read_file shows in the two documents.
const dollars = (200 * 31.5 * (100 - 8)) / 100 + 45;
fs.writeFileSync("answer.json", JSON.stringify({ dollars, days: 90 - 30 }));
