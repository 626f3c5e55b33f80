// For tests, which have no page to say where the engine is.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { locateCalculator } from "./engine-url";

const path = createRequire(import.meta.url).resolve("@ironcalc/wasm/wasm_bg.wasm");
locateCalculator(`data:;base64,${readFileSync(path, "base64")}`);
