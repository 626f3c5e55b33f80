// What one user may send in an hour. Servers behind one address need a shared count instead.
const HOUR_MS = 3_600_000;

/** Gives a function that counts a request, or else gives the seconds until the user may try again. */
export function createQuota({ requests, bytes }) {
  const used = new Map();
  return (user, size) => {
    const now = Date.now();
    for (const [each, { until }] of used) {
      if (until > now) break;
      used.delete(each);
    }
    const use = used.get(user) ?? { until: now + HOUR_MS, requests: 0, bytes: 0 };
    if (use.requests >= requests || use.bytes + size > bytes)
      return Math.ceil((use.until - now) / 1000);
    used.set(user, { ...use, requests: use.requests + 1, bytes: use.bytes + size });
    return 0;
  };
}
