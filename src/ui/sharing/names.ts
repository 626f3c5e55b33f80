const MAX_LENGTH = 60;

/** A name is whatever another device sent, so it must not reorder or crowd out the text around it. */
export const plainName = (name: string): string =>
  name
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, "")
    .slice(0, MAX_LENGTH)
    .trim() || "?";
