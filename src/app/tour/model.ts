import { SCRIPTED_HOST } from "../../log/events";
import type { ModelOptions } from "../../models/model";

export const tourModel: ModelOptions = {
  baseURL: `https://${SCRIPTED_HOST}/v1`,
  name: "scripted-tour",
  async fetch(input, init) {
    const { tourFetch } = await import("./script");
    return tourFetch(input, init);
  },
};
