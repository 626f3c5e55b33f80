import { existsSync } from "node:fs";
import { onPath } from "./on-path.js";

/** Debian puts it in /usr/sbin, which is not on every PATH. */
export const findNats = () => [...onPath("nats-server"), "/usr/sbin/nats-server"].find(existsSync);
