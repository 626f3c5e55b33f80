import { use } from "react";
import { formatDate } from "./format";
import { fill, GivenLabels } from "./labels";

/** Writes a time as the label `format:date` does, or else as `usual` does. */
export function useDate(usual = formatDate): (time: number) => string {
  const format = use(GivenLabels)["format:date"];
  return (time) => {
    // An imported log may hold a time that is no date.
    const text = fill(format, new Map([["iso", new Date(time).toJSON() ?? ""]]));
    return typeof text === "string" && text !== "" ? text : usual(time);
  };
}
