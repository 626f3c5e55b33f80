import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "../../ui/controls";
import { useEditing } from "../../ui/drafts/use-draft";
import { connectionChanges } from "./changes";
import { ServerCard } from "./server-card";
import { draftNameOf, ServerForm } from "./server-form";
import { loadServers, type Server } from "./servers";

export function McpSection({ standingAgent }: { standingAgent?: string }): ReactNode {
  const [servers, setServers] = useState(() => loadServers(standingAgent));
  const [isAdding, setAdding] = useEditing(draftNameOf(standingAgent));
  const [justSaved, setJustSaved] = useState<string>();
  useEffect(
    () => connectionChanges.add(() => setServers(loadServers(standingAgent))),
    [standingAgent],
  );

  return (
    <section aria-label="MCP servers">
      <h3>MCP servers</h3>
      <p className="note">
        A server must speak Streamable HTTP, and allow requests from a page (CORS).
      </p>
      {servers.map((server) => (
        <ServerEntry
          key={server.name}
          {...{ server, standingAgent }}
          testsAtOnce={server.name === justSaved}
          onSaved={setJustSaved}
        />
      ))}
      {isAdding ? (
        <ServerForm
          standingAgent={standingAgent}
          onDone={(saved) => {
            setAdding(false);
            setJustSaved(saved?.name);
          }}
        />
      ) : (
        <Button icon={Plus} data-first onClick={() => setAdding(true)}>
          Add a server
        </Button>
      )}
    </section>
  );
}

interface EntryProps {
  server: Server;
  standingAgent?: string;
  testsAtOnce: boolean;
  onSaved(name?: string): void;
}

/** Its card, or its form. */
function ServerEntry({ server, standingAgent, testsAtOnce, onSaved }: EntryProps): ReactNode {
  const [isEditing, setEditing] = useEditing(draftNameOf(standingAgent, server));
  const [needsClientId, setNeedsClientId] = useState<boolean>();
  return isEditing ? (
    <ServerForm
      {...{ server, standingAgent, needsClientId }}
      onDone={(saved) => {
        setEditing(false);
        onSaved(saved?.name);
      }}
    />
  ) : (
    <ServerCard
      {...{ server, testsAtOnce }}
      onEdit={(needsClientId) => {
        setNeedsClientId(needsClientId);
        setEditing(true);
      }}
    />
  );
}
