import { FumehoodAgent, type FumehoodAgentElement, type ToolResult } from "fumehood/react";
import { useRef, useState, useSyncExternalStore } from "react";
import { agentOptions, asDraft, isScripted, replyPrompt } from "./agent";
import { Mailbox } from "./mailbox";
import { OrdersTable } from "./orders-table";
import { Thread } from "./thread";

const starters = ["Draft a reply to this email", "How much has this customer spent?"];
const labels = {
  title: isScripted ? "Assistant (scripted)" : "Assistant",
  greeting:
    "Press “Receive an email”, and I will draft a reply by myself. You decide what is sent. Nothing runs while all tabs are closed.",
  placeholder: "Ask about this email",
  "tool:read_email": "Read the email",
  "tool:find_customer": "Find the customer",
  "tool:list_orders": "List orders",
  "tool:send_reply": "Send a reply",
};
const renderers = {
  list_orders: ({ output }: ToolResult) => <OrdersTable orders={JSON.parse(output)} />,
};

export function Inbox({ user, onSignOut }: { user: string; onSignOut(): void }) {
  const agent = useRef<FumehoodAgentElement>(null);
  const [mailbox] = useState(() => new Mailbox());
  const [options] = useState(() => agentOptions(mailbox));
  const [busy, setBusy] = useState(false);
  const { emails, selectedId, drafts, sent } = useSyncExternalStore(
    mailbox.subscribe,
    () => mailbox.state,
  );

  function receive() {
    const email = mailbox.receive();
    // With its id, it fires once, even if every open tab hears of the email.
    if (email) void agent.current?.emit("New email", email, { id: email.id });
  }

  /** That conversation is about one email, and a message there would drop its draft. */
  async function leaveStandingAgent() {
    if (agent.current?.conversation?.standingAgent) await agent.current.reset();
  }

  function select(emailId: string) {
    if (emailId !== selectedId) void leaveStandingAgent();
    mailbox.select(emailId);
  }

  async function askForDraft(emailId: string) {
    await leaveStandingAgent();
    await agent.current?.send(replyPrompt(emailId));
  }

  async function signOut() {
    mailbox.forget();
    await agent.current?.erase();
    onSignOut();
  }

  return (
    <div className="inbox">
      <header>
        <h1>Sales inbox</h1>
        <p>{isScripted ? "Made-up data and a scripted model" : "Made-up data"}</p>
        <button type="button" className="primary" disabled={!mailbox.hasMore} onClick={receive}>
          Receive an email
        </button>
        <button type="button" onClick={signOut}>
          Sign out
        </button>
      </header>

      <nav aria-label="Emails">
        {emails.map(({ id, name, subject }) => (
          <button
            key={id}
            type="button"
            aria-current={id === selectedId}
            onClick={() => select(id)}
          >
            <strong>{name}</strong>
            {drafts.some(({ emailId }) => emailId === id) ? (
              <span className="tag">Draft</span>
            ) : (
              sent.some(({ emailId }) => emailId === id) && <span className="tag">Replied</span>
            )}
            <span className="subject">{subject}</span>
          </button>
        ))}
      </nav>

      <main>
        {selectedId && (
          <Thread
            email={mailbox.email(selectedId)}
            drafts={drafts.filter(({ emailId }) => emailId === selectedId)}
            sent={sent.filter(({ emailId }) => emailId === selectedId)}
            onEdit={(id, body) => mailbox.edit(id, body)}
            onAskForDraft={busy ? undefined : () => askForDraft(selectedId)}
          />
        )}
      </main>

      <FumehoodAgent
        ref={agent}
        className="assistant"
        storageKey={`sales-inbox:${user}`}
        options={options}
        starters={starters}
        labels={labels}
        renderers={renderers}
        onTurnStart={() => setBusy(!agent.current?.conversation?.standingAgent)}
        onTurnEnd={() => setBusy(false)}
        onInboxChange={({ held }) => {
          const element = agent.current;
          if (element) mailbox.hold(held.map((call) => asDraft(call, element)));
        }}
      />
    </div>
  );
}
