// The data is new on every run, so a model can pass only by doing the work.
import { randomInt } from "node:crypto";
import { expect, test } from "./agent";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const numbersIn = (text) =>
  (text.replace(/(?<=\d),(?=\d{3})/g, "").match(/\d+/g) ?? []).map(Number);

test("answers from a CSV", async ({ ask }) => {
  const regions = ["north", "south", "east", "west"];
  const sales = Array.from({ length: 2000 }, (_, id) => ({
    id,
    region: regions[randomInt(regions.length)],
    units: randomInt(1, 100),
  }));
  const csv = ["id,region,units", ...sales.map((sale) => Object.values(sale).join(","))].join("\n");

  const { answer } = await ask("How many units did the west region sell in total?", {
    files: { "sales.csv": csv },
  });

  const west = sales.filter(({ region }) => region === "west");
  expect(numbersIn(answer)).toContain(sum(west.map(({ units }) => units)));
});

test("writes a file", async ({ ask }) => {
  const port = randomInt(2000, 9000);

  const { files } = await ask(
    `Create config/server.json, a JSON object in which "host" is "localhost" and "port" is the number ${port}.`,
  );

  expect(Object.keys(files)).toContain("config/server.json");
  expect(JSON.parse(files["config/server.json"])).toEqual({ host: "localhost", port });
});

test("fixes a bug with edit_file", async ({ ask, run }) => {
  const source = `function mean(numbers) {
  let total = 0;
  for (let i = 1; i < numbers.length; i++) total += numbers[i];
  return total / numbers.length;
}
`;

  const { files, calls } = await ask(
    "mean([2, 4]) in stats.js gives 2 instead of 3. Fix the bug with edit_file.",
    { files: { "stats.js": source } },
  );

  const code = `${files["stats.js"]}\nconsole.log(mean([10, 20, 60]), mean([7]));`;
  expect(await run(code)).toMatchObject({ stdout: "30 7\n", stderr: "" });
  expect(calls.map(({ name }) => name)).toContain("edit_file");
});

test("finds one line among many files", async ({ ask }) => {
  const files = Object.fromEntries(
    Array.from({ length: 60 }, (_, n) => [
      `notes/day-${n}.txt`,
      `Invoice ${randomInt(100_000, 500_000)} was paid.\n`,
    ]),
  );
  const [path, invoice] = [`notes/day-${randomInt(60)}.txt`, randomInt(500_000, 1_000_000)];
  files[path] += `Invoice ${invoice} is overdue.\n`;

  const { answer } = await ask(
    "One of the notes says that an invoice is overdue. Give the invoice's number and the file's name.",
    { files },
  );

  expect(numbersIn(answer)).toContain(invoice);
  expect(answer).toContain(path.replace("notes/", ""));
});

test("calls a host tool from code", async ({ ask }) => {
  const stock = Array.from({ length: 20 }, () => randomInt(100, 1000));
  const countStock = {
    name: "count_stock",
    description: "Gives the number of items on a shelf, as a number.",
    parameters: {
      type: "object",
      properties: { shelf: { type: "integer", minimum: 1, maximum: stock.length } },
      required: ["shelf"],
    },
    run: ({ shelf }) => stock[shelf - 1],
  };

  const { answer, calls } = await ask(
    `How many items are on shelves 1 to ${stock.length} together? Call count_stock in a loop from code.`,
    { tools: [countStock] },
  );

  expect(numbersIn(answer)).toContain(sum(stock));
  expect(calls).toContainEqual({ name: "count_stock", author: "code" });
});

test.beforeAll(() => {
  if (process.env.LIVE_BASE_URL && process.env.LIVE_MODEL) return;
  throw new Error(`These checks need a real model. Name its server and the model:

  LIVE_BASE_URL=http://localhost:8080/v1 LIVE_MODEL=NAME npm run test:live -- tasks

LIVE_API_KEY gives a key. LIVE_API chooses "chat" or "responses".`);
});
