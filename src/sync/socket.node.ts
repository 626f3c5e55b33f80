// Node 20 has no WebSocket.
import Socket from "ws";
import type * as page from "./socket";

export const openSocket: typeof page.openSocket = (url) => new Socket(url) as unknown as WebSocket;
