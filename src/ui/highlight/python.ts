import { parser } from "@lezer/python";
import type { ReactNode } from "react";
import { tokensOf } from "./tokens";

export default function Python({ code }: { code: string }): ReactNode {
  return tokensOf(code, parser.parse(code));
}
