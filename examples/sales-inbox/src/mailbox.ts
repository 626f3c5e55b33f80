// The inbox's state. It lives outside React, so a tool always sees the latest.
import { type Email, emails, incoming } from "./data";

export interface Reply {
  id: string;
  emailId: string;
  body: string;
}

export interface Draft extends Reply {
  /** It was written with nobody watching, and outlasts a reload. */
  isHeld?: boolean;
  /** Sends that text. With none, it discards the draft. */
  decide(body?: string): void;
}

/** Stands in for the mail server, which would still have them after a reload. */
const RECEIVED = "sales-inbox:received";
const stored = () => [
  ...incoming.slice(0, Number(localStorage[RECEIVED] ?? 0)).reverse(),
  ...emails,
];

interface State {
  emails: Email[];
  selectedId?: string;
  drafts: Draft[];
  sent: Reply[];
}

export class Mailbox {
  state: State = { emails: stored(), selectedId: stored()[0]?.id, drafts: [], sent: [] };
  readonly #listeners = new Set<() => void>();

  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  email(id: string): Email {
    const email = this.state.emails.find((each) => each.id === id);
    if (!email) throw new Error(`There is no email ${id}.`);
    return email;
  }

  select(selectedId: string): void {
    this.#set({ selectedId });
  }

  get hasMore(): boolean {
    return this.state.emails.length < emails.length + incoming.length;
  }

  /** The next email arrives. */
  receive(): Email | undefined {
    localStorage[RECEIVED] = this.state.emails.length - emails.length + 1;
    this.#set({ emails: stored(), selectedId: stored()[0]?.id });
    return this.state.emails[0];
  }

  forget(): void {
    localStorage.removeItem(RECEIVED);
  }

  /** The drafts that wait in the assistant's inbox. One that is being edited stays as it is. */
  hold(held: Draft[]): void {
    const { drafts } = this.state;
    const current = held.map((draft) => drafts.find(({ id }) => id === draft.id) ?? draft);
    // Another tab may have received the email.
    this.#set({
      emails: stored(),
      drafts: [...drafts.filter(({ isHeld }) => !isHeld), ...current],
    });
  }

  /** Shows a draft until a person decides on it, or the turn is stopped. */
  review(reply: Reply, signal: AbortSignal): Promise<string | undefined> {
    return new Promise((resolve) => {
      const decide = (body?: string) => {
        this.#set({ drafts: this.state.drafts.filter(({ id }) => id !== reply.id) });
        resolve(body);
      };
      signal.addEventListener("abort", () => decide());
      this.#set({ drafts: [...this.state.drafts, { ...reply, decide }] });
    });
  }

  edit(id: string, body: string): void {
    this.#set({
      drafts: this.state.drafts.map((each) => (each.id === id ? { ...each, body } : each)),
    });
  }

  /** Call your mail server here. */
  send(reply: Reply): void {
    this.#set({ sent: [...this.state.sent, reply] });
  }

  #set(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener();
  }
}
