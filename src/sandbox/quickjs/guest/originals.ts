/** What `globals.ts` replaces, for the built-ins that stand on it. */
export const originals = { Date, sort: Array.prototype.sort };

export type Originals = typeof originals;
