import { readFileSync } from "node:fs";
import remote from "remote";
import { price } from "@/price";
import mail from "./src/mail";

const RATE = 10;
jest.mock("./src/rates", () => ({ ...jest.requireActual("./src/rates"), rate: () => RATE }));
jest.mock("./src/mail").mock("node:fs");

test("a factory comes before the imports", () => expect(price(3)).toBe(30));
test("__mocks__ is used", () => expect([mail(), remote]).toEqual(["manual", { isFake: true }]));
test("a built-in is automocked", () => expect(readFileSync("none")).toBeUndefined());
test("an ES module has require", () => expect(require(`${__dirname}/src/mail`)).toBe(mail));
