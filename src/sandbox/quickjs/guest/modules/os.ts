import { WORKSPACE_ROOT } from "../../../../workspace/paths";
import { call } from "../bridge";

// Made up, as the user's machine is none of the code's business.
const MEMORY_BYTES = 2 ** 28;
const CPU = { model: "QuickJS", speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } };

export default {
  EOL: "\n",
  devNull: "/dev/null",
  constants: { signals: { SIGINT: 2, SIGKILL: 9, SIGTERM: 15 }, errno: {} },
  /** The workspace is the only place with files. */
  tmpdir(): string {
    const path = `${WORKSPACE_ROOT}/.tmp`;
    call("mkdir", path, true);
    return path;
  },
  homedir: () => WORKSPACE_ROOT,
  hostname: () => "sandbox",
  platform: () => "linux",
  type: () => "Linux",
  release: () => "0.0.0",
  version: () => "QuickJS",
  arch: () => "wasm32",
  machine: () => "wasm32",
  endianness: () => "LE",
  cpus: () => [CPU],
  availableParallelism: () => 1,
  totalmem: () => MEMORY_BYTES,
  freemem: () => MEMORY_BYTES,
  loadavg: () => [0, 0, 0],
  uptime: () => performance.now() / 1000,
  networkInterfaces: () => ({}),
  userInfo: () => ({
    uid: 1000,
    gid: 1000,
    username: "user",
    homedir: WORKSPACE_ROOT,
    shell: null,
  }),
};
