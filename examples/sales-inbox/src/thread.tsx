import type { Email } from "./data";
import type { Draft, Reply } from "./mailbox";

interface Props {
  email: Email;
  drafts: Draft[];
  sent: Reply[];
  onEdit(id: string, body: string): void;
  /** Missing while the assistant is busy. */
  onAskForDraft?(): void;
}

export function Thread({ email, drafts, sent, onEdit, onAskForDraft }: Props) {
  return (
    <>
      <h2>{email.subject}</h2>
      <article className="card">
        <h3>
          {email.name} <span>{email.from}</span>
        </h3>
        <p>{email.body}</p>
      </article>

      <div aria-live="polite">
        {sent.map(({ id, body }) => (
          <article key={id} className="card" aria-label="Sent reply">
            <h3>
              Sent <span>to {email.from}</span>
            </h3>
            <p>{body}</p>
          </article>
        ))}
        {drafts.map(({ id, body, decide }) => (
          <article key={id} className="card draft">
            <h3>
              Draft <span>to {email.from}, not sent</span>
            </h3>
            <textarea
              aria-label="Draft"
              rows={8}
              value={body}
              onChange={({ target }) => onEdit(id, target.value)}
            />
            <button
              type="button"
              className="primary"
              disabled={!body.trim()}
              onClick={() => decide(body)}
            >
              Approve and send
            </button>
            <button type="button" onClick={() => decide()}>
              Discard
            </button>
          </article>
        ))}
      </div>

      {drafts.length === 0 && (
        <button type="button" className="primary" disabled={!onAskForDraft} onClick={onAskForDraft}>
          Draft a reply
        </button>
      )}
    </>
  );
}
