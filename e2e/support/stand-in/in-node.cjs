// Loaded into every Node process of a stand-in, so that it can be found, watched and made awkward.
const { ChildProcess } = require("node:child_process");
const { appendFileSync, existsSync } = require("node:fs");
const { Server } = require("node:net");
const { join } = require("node:path");

const state = process.env.STAND_IN_STATE;
const record = (text) => appendFileSync(join(state, String(process.pid)), text);
record("");

for (const target of [process, ChildProcess.prototype]) {
  const { kill } = target;
  target.kill = function (...args) {
    return existsSync(join(state, "ignore-kill")) || kill.apply(this, args);
  };
}

// Nothing shows that StackBlitz's runtime has these, so its stand-in does not.
if (process.env.STAND_IN_BARE) {
  const refuse = (what) => {
    throw new Error(`The stand-in has no ${what}`);
  };
  require("node:tty").ReadStream.prototype.setRawMode = () => refuse("raw mode");
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    if (options.detached) refuse("detached children");
    if (Array.isArray(options.stdio) && options.stdio.includes("ipc")) refuse("IPC channels");
    return spawn.call(this, options);
  };
  const { kill } = process;
  process.kill = (pid, signal) => (pid < 0 ? refuse("process groups") : kill(pid, signal));
}

// A free port on loopback, whatever was asked for, so that tests can run side by side.
const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  this.once("listening", () => record(` ${this.address().port}`));
  return listen.call(
    this,
    0,
    "127.0.0.1",
    args.find((each) => typeof each === "function"),
  );
};
