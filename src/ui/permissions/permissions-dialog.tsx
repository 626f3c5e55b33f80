import { CircleAlert } from "lucide-react";
import { type ReactNode, useCallback, useState, useSyncExternalStore } from "react";
import type { ModelOptions } from "../../models/model";
import type { OpenConversation, OpenPlayground } from "../../playground";
import { keyOf, OTHERS } from "../../playground";
import type { Rule } from "../../storage/storage";
import type { Tool } from "../../tools/tool";
import { Spinner } from "../controls";
import { Dialog } from "../dialog";
import { problemOf } from "../problem";
import { useLoaded } from "../use-loaded";
import { Grants } from "./grants";
import { Reach } from "./reach";
import { type Group, surveyOf } from "./survey";
import { ToolGroup } from "./tool-group";

interface Props {
  playground: OpenPlayground;
  conversations: { id: string; title: string; standingAgent?: string }[];
  /** Whose they are, if not the user's or those of `conversation`. */
  standingAgent?: string;
  /** The one to show first. Without it, what a new one would have. */
  conversation?: OpenConversation;
  model?: ModelOptions;
  onClose(): void;
}

export default function PermissionsDialog({
  playground,
  conversations,
  conversation,
  standingAgent = conversation?.standingAgent,
  model,
  onClose,
}: Props): ReactNode {
  const { rules, setup } = playground.scopeOf(standingAgent);
  const [id, setId] = useState(conversation?.id ?? "");
  const [filter, setFilter] = useState("");
  const [problem, setProblem] = useState<string>();
  useSyncExternalStore(rules.onChange.add, () => rules.stored);
  const { value: survey, error } = useLoaded(
    useCallback(
      () => surveyOf(playground, id, model, standingAgent),
      [playground, id, model, standingAgent],
    ),
  );
  const attempt = (change: Promise<void>): void =>
    void change.then(
      () => setProblem(undefined),
      (error: unknown) => setProblem(problemOf(error)),
    );

  async function setRule({ source, tools }: Group, some: Tool[], rule: Rule): Promise<void> {
    if (source && some.length === tools.length) return rules.setAll(source, tools, rule);
    await rules.set(some, rule);
    if (source) await rules.tieTo(source, tools);
  }

  const listed = survey?.groups.flatMap(({ tools }) => tools) ?? [];
  const names = new Map(listed.map((tool) => [keyOf(tool), tool.name]));
  return (
    <Dialog
      wide
      title={standingAgent ? `Permissions of ${standingAgent}` : "Permissions"}
      onClose={onClose}
    >
      <div className="dialog-body permissions">
        <label className="permission">
          Conversation
          <select value={id} onChange={({ target }) => setId(target.value)}>
            <option value="">A new one</option>
            {conversations
              .filter((each) => each.standingAgent === standingAgent)
              .map((each) => (
                <option key={each.id} value={each.id}>
                  {each.title}
                </option>
              ))}
          </select>
        </label>
        {(problem ?? error) && (
          <div className="notice failed" role="alert">
            <CircleAlert />
            <p>{problem ?? error}</p>
          </div>
        )}
        {!error && survey?.id !== id && (
          <p className="activity">
            <Spinner />
            Asking each connection for its tools…
          </p>
        )}
        {survey?.id === id && (
          <Reach survey={survey} ruleOf={(tool) => rules.of(tool, setup.permissions)} />
        )}

        <h3>Rules</h3>
        <p className="note">
          {standingAgent
            ? "They hold for this agent alone, and cannot undo a denial in your own."
            : "They hold in every conversation."}{" "}
          With Review, the model judges each call against your words in a separate conversation, and
          asks you when in doubt. That costs tokens, and it can be wrong.
        </p>
        <label className="permission">
          Tools that need approval, unless set below
          <select
            value={rules.of({ name: OTHERS, needsApproval: true }, setup.permissions)}
            onChange={({ target }) =>
              attempt(rules.write([{ tool: OTHERS, rule: target.value as Rule }]))
            }
          >
            <option value="ask">Ask</option>
            <option value="review">Review</option>
            <option value="deny">Deny</option>
          </select>
        </label>
        <Grants rules={rules} names={names} onChange={attempt} />
        {standingAgent === undefined &&
          [...playground.setup.standingAgents.keys()].map((agent) => (
            <Grants
              key={agent}
              agent={agent}
              rules={playground.scopeOf(agent).rules}
              names={names}
              onChange={attempt}
            />
          ))}
        <input
          type="search"
          aria-label="Find a tool"
          placeholder="Find a tool"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        {survey?.id === id &&
          survey.groups.map((group) => (
            <ToolGroup
              key={group.key}
              group={group}
              filter={filter.trim().toLowerCase()}
              ruleOf={(tool) => rules.of(tool, setup.permissions)}
              onRule={(tools, rule) => attempt(setRule(group, tools, rule))}
            />
          ))}
      </div>
    </Dialog>
  );
}
