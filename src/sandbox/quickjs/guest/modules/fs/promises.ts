import { promises } from "node:fs";

export default promises;
