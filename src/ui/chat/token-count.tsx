import type { ReactNode } from "react";
import type { ChatView } from "../../log/chat";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function TokenCount({
  usage: { inputTokens, outputTokens },
  estimated,
}: ChatView): ReactNode {
  if (inputTokens + outputTokens === 0) return null;
  const parts = `${inputTokens.toLocaleString("en")} in, ${outputTokens.toLocaleString("en")} out`;
  return (
    <span
      className="tokens note"
      title={estimated ? `${parts}, estimated: the server gave no count` : parts}
    >
      {estimated && "≈ "}
      {compact.format(inputTokens + outputTokens).replace("K", "k")} tokens
    </span>
  );
}
