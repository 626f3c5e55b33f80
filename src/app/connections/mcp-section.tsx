import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "../../ui/controls";
import { connectionChanges } from "./changes";
import { ServerCard } from "./server-card";
import { ServerForm } from "./server-form";
import { loadServers, type Server } from "./servers";

export function McpSection({ standingAgent }: { standingAgent?: string }): ReactNode {
  const [servers, setServers] = useState(() => loadServers(standingAgent));
  const [editing, setEditing] = useState<{ server?: Server; needsClientId?: boolean }>();
  const [justSaved, setJustSaved] = useState<string>();
  useEffect(
    () => connectionChanges.add(() => setServers(loadServers(standingAgent))),
    [standingAgent],
  );

  const form = (
    <ServerForm
      key={editing?.server?.name ?? ""}
      server={editing?.server}
      standingAgent={standingAgent}
      needsClientId={editing?.needsClientId}
      onDone={(saved) => {
        setEditing(undefined);
        setJustSaved(saved?.name);
      }}
    />
  );
  return (
    <section aria-label="MCP servers">
      <h3>MCP servers</h3>
      <p className="note">
        A server must speak Streamable HTTP, and allow requests from a page (CORS).
      </p>
      {servers.map((server) =>
        server.name === editing?.server?.name ? (
          form
        ) : (
          <ServerCard
            key={server.name}
            server={server}
            testsAtOnce={server.name === justSaved}
            onEdit={(needsClientId) => setEditing({ server, needsClientId })}
          />
        ),
      )}
      {editing && !editing.server ? (
        form
      ) : (
        <Button icon={Plus} data-first onClick={() => setEditing({})}>
          Add a server
        </Button>
      )}
    </section>
  );
}
