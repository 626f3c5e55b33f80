import { expect, test } from "vitest";
import { streamFailure } from "./failures";

const PAGE = "<!DOCTYPE html>\n<html><body><h1>Bad gateway</h1></body></html>";

test.each([{ message: `Upstream: ${PAGE}` }, { message: "Upstream", metadata: { raw: PAGE } }])(
  "a web page that an error quotes is left out: %#",
  (error) => {
    expect(streamFailure({ code: 502, ...error }).message).toBe(
      "The model's server failed (502). It said: Upstream: (a web page)",
    );
  },
);
