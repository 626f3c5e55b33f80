import { rate } from "./rates";

export const price = (count: number): number => count * rate();
