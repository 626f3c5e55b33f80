import { posix } from "node:path";

export default posix;
