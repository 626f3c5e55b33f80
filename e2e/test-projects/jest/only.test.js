test("left out", () => null.a);
describe.only("chosen", () => {
  test("runs", () => {});
});
