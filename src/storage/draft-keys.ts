/** Where a draft is stored. The key of one with neither a name nor a tab is its conversation's id. */
export interface DraftPlace {
  /** It is deleted with this conversation. Empty if it belongs to none. */
  conversation: string;
  /** Of a form. Empty for the message box. */
  name: string;
  /** The tab that it was typed in. Empty if there is none, as after a restore. */
  tab: string;
}

export const draftKey = ({ conversation, name, tab }: DraftPlace): string =>
  name || tab ? [conversation, tab, name].join("\n") : conversation;

export function placeOfDraft(key: string): DraftPlace {
  const [conversation = "", tab = "", ...name] = key.split("\n");
  return { conversation, tab, name: name.join("\n") };
}

export const draftsOf = (conversation: string, keys: Iterable<string>): string[] =>
  [...keys].filter((key) => placeOfDraft(key).conversation === conversation);

/** Begins the name of the lock that a tab holds while it has drafts. It guards no work. */
export const DRAFTS_LOCK = "drafts of ";
