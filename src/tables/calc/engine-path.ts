// The page's side of engine-url.ts.
import wasmPath from "@ironcalc/wasm/wasm_bg.wasm?url&no-inline";

export const calculatorUrl = (): string => new URL(wasmPath, import.meta.url).href;
