import { commit } from "./bare-store.js";

export default async function ({ count }) {
  const began = performance.now();
  for (let n = 0; n < count; n++) await commit({ n });
  return performance.now() - began;
}
