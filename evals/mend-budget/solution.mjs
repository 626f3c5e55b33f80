import { writeCells } from "fumehood:data";

await writeCells("budget.xlsx", { "Budget!B3": 30, "Budget!D5": { formula: "=B5*C5" } });
