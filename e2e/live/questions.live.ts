// Easy questions on public tables. The answers were computed with pandas.
import { readFileSync } from "node:fs";
import { expect, numbersIn, requireModel, test } from "./agent";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

/** A count must be exact. Any other number may be rounded, but not by more than 0.1%. */
const matches = (given, right) =>
  Math.abs(given - right) <= (Number.isInteger(right) ? 0 : Math.abs(right) / 1000);

test.beforeAll(requireModel);

for (const [index, { file, question, answer }] of JSON.parse(read("questions.json")).entries()) {
  test(`${index + 1} ${question}`, async ({ ask }) => {
    const files = { [file]: read(`node_modules/vega-datasets/data/${file}`) };
    const { answer: said } = await ask(question, { files });

    if (typeof answer === "string") expect(said.toLowerCase()).toContain(answer.toLowerCase());
    else
      expect(
        numbersIn(said).some((given) => matches(given, answer)),
        `${answer} is not in: ${said}`,
      ).toBe(true);
  });
}
