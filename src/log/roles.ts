// How a conversation that has a role differs from the user's own.
import type { Role } from "./events";

interface Traits {
  /** It has no files, and no person reads its replies. */
  isAside?: true;
  /** No later request of its could use a server's cache. */
  hasOneStep?: true;
  /** It judges the files, so it takes no instructions from them or anyone, and acts on nothing else. */
  isSealed?: true;
}

const TRAITS: Record<Role, Traits> = {
  consolidation: { isAside: true },
  review: { isAside: true, hasOneStep: true },
  subagent: {},
  verifier: { isSealed: true },
};

export const traitsOf = (role: Role | undefined): Traits => (role ? TRAITS[role] : {});
