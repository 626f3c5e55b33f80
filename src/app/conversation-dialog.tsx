// The dialogs that a conversation's page opens, one at a time.
import { lazy, type ReactNode } from "react";
import type { Goal } from "../log/events";
import type { Prices } from "../log/trace-prices";
import type { ModelOptions } from "../models/model";
import type { OpenConversation, OpenPlayground } from "../playground";
import type { SandboxProvider } from "../sandbox/sandbox";
import { problemOf } from "../ui/problem";
import { SandboxDialog } from "./sandbox-dialog";
import { loadSettings, saveSettings } from "./settings/settings";
import type { Actions } from "./use-actions";

const PermissionsDialog = lazy(() => import("../ui/permissions/permissions-dialog"));
const GoalDialog = lazy(() => import("./goal-dialog"));
const OtherFilesDialog = lazy(() => import("./other-files-dialog"));
const Timeline = lazy(() => import("../ui/timeline/timeline"));
const TraceDialog = lazy(() => import("../ui/trace/trace-dialog"));
const ProcessorsDialog = lazy(() => import("../ui/processors/processors-dialog"));
const ShareDialog = lazy(() => import("./sharing/share-dialog"));

export interface Shown {
  title:
    | "Timeline"
    | "Trace"
    | "Processors"
    | "Share"
    | "Set a goal"
    | "Permissions"
    | "Where code runs"
    | "Files from another conversation";
  /** The event to show first. */
  at?: number;
}

interface Props extends Shown {
  playground: OpenPlayground;
  conversation?: OpenConversation;
  conversations: { id: string; title: string }[];
  model?: ModelOptions;
  provider: SandboxProvider;
  actions: Pick<Actions, "show" | "pursue" | "chooseSandbox" | "transfers">;
  draft: { text: string; set(text: string): void };
  onPrices(prices: Prices): void;
  onProblem(message: string): void;
  onClose(): void;
}

export default function ConversationDialog({
  title,
  at,
  actions,
  draft,
  onClose,
  ...props
}: Props): ReactNode {
  const { playground, conversation } = props;

  async function pursue(goal: Goal): Promise<string | undefined> {
    if (!props.model) return "Choose a model first.";
    const problem = await actions.pursue(goal).then(() => undefined, problemOf);
    if (problem) return problem;
    if (goal.objective.trim() === draft.text.trim()) draft.set("");
    onClose();
  }

  switch (title) {
    case "Set a goal":
      return (
        <GoalDialog
          model={props.model}
          conversation={conversation?.id}
          objective={draft.text}
          onPursue={pursue}
          onClose={onClose}
        />
      );
    case "Permissions":
      return <PermissionsDialog {...props} onClose={onClose} />;
    case "Files from another conversation":
      return (
        <OtherFilesDialog
          playground={playground}
          others={props.conversations.filter(({ id }) => id !== conversation?.id)}
          onAdd={actions.transfers.add}
          onClose={onClose}
        />
      );
    case "Where code runs":
      return (
        <SandboxDialog
          providers={playground.setup.sandboxes}
          current={props.provider}
          onChoose={actions.chooseSandbox}
          onClose={onClose}
        />
      );
  }
  if (!conversation) return null;
  const about = { conversation, onClose };
  switch (title) {
    case "Timeline":
      return (
        <Timeline
          key={conversation.id}
          {...about}
          playground={playground}
          at={at}
          onShow={(shown) => {
            onClose();
            actions.show(shown);
          }}
        />
      );
    case "Share":
      return (
        <ShareDialog
          key={conversation.id}
          {...about}
          playground={playground}
          onProblem={props.onProblem}
        />
      );
    case "Trace":
      return (
        <TraceDialog
          key={conversation.id}
          {...about}
          at={at}
          loadPrices={() => loadSettings().prices}
          savePrices={props.onPrices}
        />
      );
    case "Processors":
      return (
        <ProcessorsDialog
          key={conversation.id}
          {...about}
          kept={{ load: () => loadSettings().agent, save: (agent) => saveSettings({ agent }) }}
        />
      );
  }
}
