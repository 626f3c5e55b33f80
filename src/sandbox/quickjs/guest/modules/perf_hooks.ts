import { absentMembers } from "../errors";
import { service } from "../service";

type Entry = { name: string; entryType: string; startTime: number; duration: number };

const timeOrigin = service("now");
let entries: Entry[] = [];

const now = () => service("now") - timeOrigin;

function record(entry: Entry): Entry {
  entries.push(entry);
  return entry;
}

function timeOf(mark: string | number): number {
  if (typeof mark === "number") return mark;
  const entry = entries.findLast(({ name, entryType }) => entryType === "mark" && name === mark);
  if (entry) return entry.startTime;
  throw new DOMException(`The "${mark}" performance mark has not been set`, "SyntaxError");
}

const clearer = (type: string) => (name?: string) => {
  entries = entries.filter((entry) => entry.entryType !== type || (name && entry.name !== name));
};

const performance = {
  timeOrigin,
  now,
  mark: (name: string) => record({ name, entryType: "mark", startTime: now(), duration: 0 }),
  measure(name: string, from?: string | PerformanceMeasureOptions, to?: string): Entry {
    const { start = 0, end = now() } = typeof from === "object" ? from : { start: from, end: to };
    const startTime = timeOf(start);
    return record({ name, entryType: "measure", startTime, duration: timeOf(end) - startTime });
  },
  getEntries: () => [...entries],
  getEntriesByName: (name: string) => entries.filter((entry) => entry.name === name),
  getEntriesByType: (type: string) => entries.filter((entry) => entry.entryType === type),
  clearMarks: clearer("mark"),
  clearMeasures: clearer("measure"),
};

export default {
  performance,
  ...absentMembers("perf_hooks", ["PerformanceObserver", "monitorEventLoopDelay"]),
};
