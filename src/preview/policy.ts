// What the browser is told that a preview may not do.

export const POLICY: string = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval' blob: data:",
  "style-src 'unsafe-inline' blob: data:",
  ...["img", "font", "media", "connect", "worker"].map((kind) => `${kind}-src blob: data:`),
  "form-action 'none'",
  "base-uri 'none'",
].join("; ");

export const policyTag = (policy: string): string =>
  `<meta http-equiv="Content-Security-Policy" content="${policy}">`;

export const PREAMBLE: string = `<!doctype html><meta charset="utf-8">${policyTag(POLICY)}`;
