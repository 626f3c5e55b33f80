const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** The day of `time`, as a heading in the list. */
export function dayOf(time: number, now = new Date()): string {
  const midnight = (daysAgo: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
  if (time >= midnight(0)) return "Today";
  return time >= midnight(1) ? "Yesterday" : DATE.format(time);
}
