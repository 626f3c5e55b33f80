describe("snapshots", () => {
  test("of values", () => {
    const spy = jest.fn(() => 1);
    spy("a");
    expect({ b: [1n, /\d`/], a: new Map([[1, new Set()]]), text: "a \"b\"\n${c}", spy }).toMatchSnapshot();
    expect(new (class Point { x = 1; })()).toMatchSnapshot("hint");
    expect({ id: Math.random(), n: 1 }).toMatchSnapshot({ id: expect.any(Number) });
    for (let n = 0; n < 9; n++) expect(n).toMatchSnapshot();
  });

  test("of errors", async () => {
    expect(() => {
      throw new TypeError("bad", { cause: new Error("worse") });
    }).toThrowErrorMatchingSnapshot();
    await expect(Promise.reject(new Error("late"))).rejects.toThrowErrorMatchingSnapshot();
  });

  test("inline", async () => {
    expect("a`b").toMatchInlineSnapshot();
    expect({
      list: [1],
    }).toMatchInlineSnapshot();
    expect({ id: 1 }).toMatchInlineSnapshot({ id: expect.any(Number) });
    await expect(Promise.resolve(2)).resolves.toMatchInlineSnapshot();
  });
});
