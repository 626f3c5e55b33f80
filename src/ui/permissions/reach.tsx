import type { ReactNode } from "react";
import type { Rule } from "../../storage/storage";
import type { Tool } from "../../tools/tool";
import { labelOf, plural } from "../format";
import type { Survey } from "./survey";

export function Reach({ survey, ruleOf }: { survey: Survey; ruleOf(tool: Tool): Rule }): ReactNode {
  const { modelHost, sandbox, usesMemory, granted, groups } = survey;
  const usable = (tools: Tool[]): Tool[] => tools.filter((tool) => ruleOf(tool) !== "deny");
  const runsCode = usable(groups.find(({ key }) => key === "sandbox")?.tools ?? []).length > 0;
  const outside = groups.flatMap(({ title, through, tools }) => {
    const host = usable(tools).filter(({ isHost }) => isHost);
    const unasked = host.filter((tool) => ruleOf(tool) === "allow").length;
    if (host.length === 0) return [];
    return `${title} (${through}): ${plural(host.length, "tool")}, ${unasked || "none"} without a check`;
  });
  const facts = {
    Model:
      modelHost &&
      (modelHost.endsWith(".invalid")
        ? "It runs in this tab."
        : `All that the agent reads goes to ${modelHost}.`),
    Files: "This conversation's workspace, and none on your computer.",
    Code: !runsCode
      ? "Denied."
      : sandbox.network
        ? `${labelOf(sandbox)}. ${sandbox.tradeOff?.costs.slice(0, 2).join(". ") ?? "Code can reach the network"}. No rule here limits that.`
        : `${labelOf(sandbox)}, with no network. It can call the outside tools, under the same rules.`,
    Memory: usesMemory ? "Your facts, documents, skills and other conversations." : "Off.",
    Outside: outside.join("\n") || "Nothing.",
    "This turn":
      granted.length > 0 && `Allowed until it ends or you stop it: ${granted.join(", ")}`,
  };
  return (
    <section aria-label="What it can reach">
      <dl className="reach inset">
        {Object.entries(facts).map(
          ([name, text]) =>
            text && (
              <div key={name}>
                <dt>{name}</dt>
                <dd className="verbatim">{text}</dd>
              </div>
            ),
        )}
      </dl>
    </section>
  );
}
