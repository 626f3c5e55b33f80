/** Storing and freezing an event both recurse. */
export const MAX_NESTING = 500;

/** For a value from outside, which the event that holds it wraps in a few more levels. */
export const MAX_VALUE_NESTING = MAX_NESTING - 10;

export const isDeeper = (value: unknown, levels: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((part) => isDeeper(part, levels - 1)));
