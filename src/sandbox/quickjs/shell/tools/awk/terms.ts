// The parser turns a program straight into functions. These are their shapes.
import type { Cell } from "./cells";
import type { Runtime } from "./runtime";
import type { Streams } from "./streams";
import type { Tokens } from "./tokens";
import type { Value } from "./values";

export interface Place {
  get(): Value;
  set(value: Value): void;
}

export interface Term {
  (): Value;
  /** For what can be assigned to. It works out a subscript once. */
  place?(): Place;
  /** For a bare name, which may be an array. */
  cell?(): Cell;
  /** For a /regex/. */
  regex?: string;
}

/** It gives how it left, if it did not run to its end. */
export type Action = () => "break" | "continue" | { returned: Value } | undefined;

export interface UserFunction {
  parameters: number;
  body: Action;
}

/** What reading a program works with. */
export interface Parsing {
  tokens: Tokens;
  runtime: Runtime;
  streams: Streams;
  /** A function that is called but not yet defined has no value. */
  functions: Map<string, UserFunction | undefined>;
  /** Those of the function that is being read. */
  parameters: string[];
}
