// What a case cannot check: which tool was used, and host tools.
import { randomInt } from "node:crypto";
import { expect, numbersIn, requireModel, test } from "./agent";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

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

test.beforeAll(requireModel);
