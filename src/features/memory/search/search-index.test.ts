import MiniSearch from "minisearch";
import { describe, expect, test, vi } from "vitest";
import { SearchIndex } from "./search-index";

const passagesOf = (texts: string[]) => texts.map((text) => ({ id: text, text }));

async function indexOf(...texts: string[]) {
  const index = new SearchIndex("test");
  await index.update(passagesOf(texts));
  return index;
}

const find = async (index: SearchIndex, query: string) =>
  (await index.search(query, { limit: 10 })).map(({ id }) => id);

test("a query that is being typed finds the start of a word, after the whole word", async () => {
  const index = await indexOf("The organization's theory", "Crème for an organ", "Reorganized");
  const typed = async (query: string) =>
    (await index.search(query, { limit: 10, asTyped: true })).map(({ id }) => id);
  for (const start of ["organiza", "ORGANIZATI", "theo", "the", "an theor"])
    expect(await typed(start)).toContain("The organization's theory");
  expect(await typed("crem")).toEqual(["Crème for an organ"]);
  expect(await typed("reorganized cr")).toEqual(["Reorganized", "Crème for an organ"]);
  expect([await typed("ganiz"), await find(index, "theo")]).toEqual([[], []]);
});

describe("finds just the passage", () => {
  const cases = [
    ["running reports", "She runs a report daily"],
    ["what did they buy?", "We bought a kayak"],
    ["CAFE creme", "Un café crème"],
    ["Straße", "HAUPT STRASSE"],
    ["lodz", "Łódź"],
    ["οδος", "ΟΔΌΣ"],
    ["ＡＢＣ", "abc"],
    ["Maya's", "Maya’s oven"],
    ["москва", "Москва большая"],
    ["किताब", "यह किताब है"],
    ["咖啡", "我每天早上喝咖啡提神"],
    ["猫", "他家的小猫很可爱"],
    ["北京有什么好玩的？", "她住在北京市朝阳区"],
    ["ラーメン", "昨日は味噌ラーメンを食べました"],
    ["犬", "うちの柴犬は元気です"],
    ["กาแฟ", "ฉันชอบดื่มกาแฟตอนเช้า"],
    ["서울", "저는 서울에서 살아요"],
    ["python", "我用Python写程序"],
    ["invoice", "call parseInvoiceXML()"],
    ["fetchuserdata", "fetchUserData"],
    ["max retries", "MAX_RETRIES=9"],
    ["ledger.ts", "src/books/ledger.ts"],
    ["4021", "code ERR4021"],
    ["3.14159", "pi is 3.14159"],
    ["constructor", "a constructor and __proto__"],
    ["to be or not to be", "To be, or not to be: Hamlet"],
    ["the who", "I adore The Who"],
    ["🎉", "shipped 🎉"],
    ["(*", "a comment (* here"],
  ] as const;
  const index = indexOf(...cases.map(([, text]) => text), "who is the one to bathe whole");
  test.each(cases)("for %s", async (query, text) => {
    expect(await find(await index, query)).toEqual([text]);
  });
  test.each(["", "  ", "zebra", "what about them", "???", "足球", "ทะเล", "\ud800"])(
    "and nothing for %j",
    async (query) => expect(await find(await index, query)).toEqual([]),
  );
});

test("ranks a rare word first, and filters before it limits", async () => {
  const index = await indexOf("red apple", "red pear", "red plum", "quince jam");
  expect((await find(index, "red quince"))[0]).toBe("quince jam");
  const hits = await index.search("red", { limit: 1, filter: (id) => id.includes("plum") });
  expect(hits).toEqual([{ id: "red plum", close: true }]);
});

test.each([
  ["Write the weekly report", true],
  ["Please make me something I would like", false],
  ["What does the user want?", false],
  ["Give me 2 jokes", false],
  ["in the", false],
])("the only entry is close to %j: %s", async (message, close) => {
  const index = await indexOf("The user likes reports in the 2 usual colours");
  const hits = await index.search(message, { limit: 5 });
  expect(hits.some((hit) => hit.close)).toBe(close);
});

test("a word that most passages have makes none close", async () => {
  const index = await indexOf(...Array.from({ length: 30 }, (_, n) => `Maya fact ${n}`));
  expect(await index.search("Maya", { limit: 1 })).toMatchObject([{ close: false }]);
});

test("an update indexes only what is new or changed, and forgets what is gone", async () => {
  const index = await indexOf("apple", "pear", "plum");
  const add = vi.spyOn(MiniSearch.prototype, "add");
  await index.update([...passagesOf(["apple", "fig"]), { id: "pear", text: "quince" }]);
  expect(add.mock.calls.map(([{ text }]) => text)).toEqual(["fig", "quince"]);
  add.mockRestore();
  expect(await find(index, "plum pear")).toEqual([]);
  expect(await find(index, "quince")).toEqual(["pear"]);
});

test("a search sees the last update, awaited or not", async () => {
  const index = new SearchIndex("test");
  void index.update(passagesOf(Array.from({ length: 3000 }, (_, n) => `apple ${n}`)));
  void index.update(passagesOf(["apple pie"]));
  expect(await find(index, "apple")).toEqual(["apple pie"]);
});

test("finds a word anywhere in a long passage, and in a long query", async () => {
  const padding = Array.from({ length: 12_000 }, (_, n) => `filler${n}`).join(" ");
  const index = new SearchIndex("test");
  await index.update([
    { id: "long", text: `${"x ".repeat(1998)}needle ${"y".repeat(99_999)} end` },
  ]);
  expect(await find(index, "needle")).toEqual(["long"]);
  expect(await find(index, `${padding} needle ${padding}`)).toEqual(["long"]);
  expect(await find(index, "the ".repeat(25_000))).toEqual([]);
});

test("a cancelled search rejects, and closing ends an update quietly", async () => {
  const index = await indexOf("apple");
  const signal = AbortSignal.abort(new Error("stopped"));
  await expect(index.search("apple", { limit: 1, signal })).rejects.toThrow("stopped");
  const updating = index.update(passagesOf(["pear"]));
  index.close();
  await expect(updating).resolves.toBeUndefined();
});
