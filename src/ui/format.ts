export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(1, Math.round(ms))} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1000)} s`;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const extensionOf = (path: string): string =>
  /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";

export const labelOf = ({ label, name }: { label?: string; name: string }): string => label ?? name;

export const formatDate = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const cents = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const formatDollars = (cost: number): string =>
  `$${cost < 1 ? cents.format(cost) : cost.toFixed(2)}`;
