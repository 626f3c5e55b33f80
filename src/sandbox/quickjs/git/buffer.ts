// isomorphic-git expects Node's global.
import { Buffer } from "buffer";

Object.assign(globalThis, { Buffer: globalThis.Buffer ?? Buffer });
