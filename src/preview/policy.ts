// What the browser is told that a preview may not do.

const POLICY = [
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

/**
 * Chromium connects to an address before it checks the content policy, which gives away the host's
 * name. Only a header stops that, so a site that can send one serves the frame around a preview.
 */
export const OUTER_PAGE = {
  path: "preview-frame",
  headers: { "Content-Type": "text/html", "Connection-Allowlist": "(); webrtc=block" },
};

/** Set by a site that serves `PREAMBLE` as `OUTER_PAGE` says, for as long as it does. */
export const site: { servesOuterPage?(): boolean } = {};
