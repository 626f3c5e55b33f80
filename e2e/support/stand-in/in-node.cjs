// Loaded into every Node process of the stand-in, so that it can be found, watched and made awkward.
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
