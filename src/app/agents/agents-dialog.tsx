import { CircleAlert, Plus } from "lucide-react";
import { type ComponentProps, lazy, type ReactNode, use, useEffect, useState } from "react";
import type { OpenPlayground } from "../../playground";
import { prefixOf } from "../../storage/scoped";
import { attempting } from "../../ui/attempt";
import { Button } from "../../ui/controls";
import { ConfirmDelete, Dialog, LazyDialog } from "../../ui/dialog";
import { DraftsContext, useEditing } from "../../ui/drafts/use-draft";
import { memoryDraftNameOf } from "../../ui/memory/page";
import { ONLY_WHILE_OPEN } from "../../ui/standing/marks";
import { connectionChanges } from "../connections/changes";
import { McpSection } from "../connections/mcp-section";
import { draftNameOf as serverDraftNameOf } from "../connections/server-form";
import type { Listed } from "../conversation-list";
import { goTo, useOpenId } from "../route";
import { loadKey, loadSettings } from "../settings/settings";
import { AgentCard, type Page } from "./agent-card";
import { AgentForm, draftNameOf } from "./agent-form";
import { loadAgents, removeAgent } from "./agents";

const PermissionsDialog = lazy(() => import("../../ui/permissions/permissions-dialog"));

interface Props {
  playground: OpenPlayground;
  conversations: Listed[];
  onMemory(standingAgent: string): void;
  onClose(): void;
}

export default function AgentsDialog(props: Props): ReactNode {
  const { playground, conversations, onMemory, onClose } = props;
  const [agents, setAgents] = useState(loadAgents);
  const [shown, setShown] = useState<{ page: Page; name: string }>();
  const [isAdding, setAdding] = useEditing(draftNameOf());
  const [problem, setProblem] = useState<string>();
  useEffect(() => connectionChanges.add(() => setAgents(loadAgents())), []);
  const openId = useOpenId();
  const { model } = loadSettings();
  const back = (): void => setShown(undefined);

  const attempt = attempting(setProblem);

  const drafts = use(DraftsContext);

  async function remove(name: string): Promise<void> {
    const starts = [serverDraftNameOf(name), memoryDraftNameOf(prefixOf(name))];
    await drafts.discard(
      (each) => each === draftNameOf({ name }) || starts.some((start) => each.startsWith(start)),
    );
    await removeAgent(playground, name);
  }

  function open(name: string, page: Page): void {
    if (page === "Memory") onMemory(name);
    else if (page !== "Chat") setShown({ page, name });
    else
      attempt(async () => {
        goTo((await playground.standingAgent(name).create()).id);
        onClose();
      });
  }

  const warning = agents.some(({ triggers }) => triggers.some(({ on }) => on)) && warningOf(model);
  return (
    <>
      <Dialog title="Agents" wide onClose={onClose}>
        <div className="dialog-body agents">
          <p className="note">
            Each has its own instructions, tools, skills and memory, and can start work by itself.{" "}
            {ONLY_WHILE_OPEN}
          </p>
          {(problem ?? warning) && (
            <div className={problem ? "notice failed" : "notice"} role="alert">
              <CircleAlert />
              <p>{problem ?? warning}</p>
            </div>
          )}
          {agents.map((agent) => (
            <AgentEntry
              key={agent.name}
              {...{ playground, agent, attempt }}
              canRun={model !== undefined}
              onOpen={(page) => open(agent.name, page)}
              onLeave={onClose}
            />
          ))}
          {isAdding ? (
            <AgentForm onDone={() => setAdding(false)} />
          ) : (
            <Button icon={Plus} data-first onClick={() => setAdding(true)}>
              Add an agent
            </Button>
          )}
        </div>
      </Dialog>
      {shown?.page === "Connections" && (
        <Dialog title={`Connections of ${shown.name}`} wide onClose={back}>
          <div className="dialog-body connections">
            <p className="note">
              Only this agent has these, and it has none of yours. Sign in with its account.
            </p>
            <McpSection standingAgent={shown.name} />
          </div>
        </Dialog>
      )}
      {shown?.page === "Permissions" && (
        <LazyDialog title="Permissions" onClose={back}>
          <PermissionsDialog
            {...{ playground, conversations, model }}
            standingAgent={shown.name}
            onClose={back}
          />
        </LazyDialog>
      )}
      {shown?.page === "Delete" && (
        <ConfirmDelete
          title={`Delete ${shown.name}?`}
          onDone={(confirmed) => {
            back();
            if (!confirmed) return;
            if (conversations.find(({ id }) => id === openId)?.standingAgent === shown.name) goTo();
            attempt(() => remove(shown.name));
          }}
        >
          Its conversations, memory, skills, permissions and connections will be erased from this
          browser. This cannot be undone.
        </ConfirmDelete>
      )}
    </>
  );
}

/** Its card, or its form. */
function AgentEntry({ onOpen, ...props }: ComponentProps<typeof AgentCard>): ReactNode {
  const [isEditing, setEditing] = useEditing(draftNameOf(props.agent));
  if (isEditing) return <AgentForm agent={props.agent} onDone={() => setEditing(false)} />;
  return (
    <AgentCard {...props} onOpen={(page) => (page === "Edit" ? setEditing(true) : onOpen(page))} />
  );
}

function warningOf(model: { baseURL: string } | undefined): string | undefined {
  if (!model) return "No trigger fires until you choose a model.";
  const { value, remembered } = loadKey(model.baseURL);
  if (value !== "" && !remembered)
    return "Only this tab has your model's key, so a trigger that fires in another tab will fail. To avoid that, have the key remembered in the model's settings.";
}
