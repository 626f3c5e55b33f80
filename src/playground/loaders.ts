// What a view loads on first use.

export const loadPlayground = () => import("./playground");
export const loadResultsCsv = () => import("../features/evals/results-csv");
