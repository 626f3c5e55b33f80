import { parser } from "@lezer/javascript";
import type { ReactNode } from "react";
import { tokensOf } from "./tokens";

const script = parser.configure({ dialect: "ts jsx" });

export default function Script({ code }: { code: string }): ReactNode {
  return tokensOf(code, script.parse(code));
}
