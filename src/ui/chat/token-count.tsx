import type { ReactNode } from "react";
import type { ChatView, Cost } from "../../log/chat";
import { formatDollars } from "../format";
import { Label, useLabel } from "../labels";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const describeCost = ({ dollars, isPartial }: Cost): string =>
  `${isPartial ? "at least " : ""}${formatDollars(dollars)}`;

export function TokenCount({
  usage: { inputTokens, outputTokens },
  estimated,
  cost,
}: ChatView): ReactNode {
  const label = useLabel();
  if (inputTokens + outputTokens === 0) return null;
  const parts = label(
    `${inputTokens.toLocaleString("en")} in, ${outputTokens.toLocaleString("en")} out`,
  );
  return (
    <span
      className="tokens note"
      title={estimated ? label(`${parts}, estimated: the server gave no count`) : parts}
    >
      {estimated && "≈ "}
      <Label>{compact.format(inputTokens + outputTokens).replace("K", "k")} tokens</Label>
      {cost && ` · ${label(describeCost(cost))}`}
    </span>
  );
}
