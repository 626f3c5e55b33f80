const { default: Bank, rate } = require("./src/rates");

jest.mock("./src/rates");

test("functions and classes are mocked", () => {
  rate.mockReturnValueOnce(7);
  expect([rate(), rate(), new Bank().open()]).toEqual([7, undefined, undefined]);
  expect(Bank).toHaveBeenCalledTimes(1);
});

test("doMock applies after a reset", () => {
  jest.resetModules();
  jest.doMock("./src/rates", () => ({ rate: () => 5 }));
  jest.doMock("absent", () => 1, { virtual: true });
  expect([require("./src/price").price(2), require("absent")]).toEqual([10, 1]);
});
