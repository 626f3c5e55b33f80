test("differs", () => {
  expect({ a: 1, b: 2 }).toEqual({ a: 1, b: 3 });
});
test("times out", () => new Promise(() => {}), 20);
test("miscounts", () => expect.assertions(1));
test("throws later", (_done) => {
  setTimeout(() => null.a);
});
test("rejects", async () => {
  await expect(Promise.resolve(1)).rejects.toThrow();
});
describe("broken", () => {
  beforeAll(() => JSON.parse("{"));
  test("never runs", () => {});
});
describe("whole", () => {
  test("passes", () => {});
});
