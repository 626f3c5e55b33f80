import { promises } from "node:readline";

export default promises;
