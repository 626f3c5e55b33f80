import type { Terminal } from "@xterm/xterm";
import { messageOf } from "../../base/failure";
import type { ConversationSandbox } from "../../playground";
import type { TerminalProcess } from "../../sandbox/background";

/** Joins the screen to the sandbox's own interactive shell. Gives the function that ends it. */
export function attachProcess(terminal: Terminal, sandbox: ConversationSandbox): () => void {
  let process: Promise<TerminalProcess | undefined> | undefined;
  let attached = true;
  const write = (text: string): void => void (attached && terminal.write(text));

  async function start(): Promise<TerminalProcess | undefined> {
    const offerRestart = (why: string): undefined => {
      process = undefined;
      write(`\r\n\x1b[0;2m${why} Press Enter for a new shell.\x1b[0m\r\n`);
    };
    write("\x1b[2mStarting a shell. Shift+Tab leaves the terminal.\x1b[0m\r\n");
    try {
      const { cols, rows } = terminal;
      const started = await (await sandbox.openBackground()).openTerminal({ cols, rows }, write);
      started.ended.then(() => offerRestart("The shell has ended."));
      return started;
    } catch (error) {
      return offerRestart(messageOf(error));
    }
  }

  terminal.onData((keys) => {
    if (process) process.then((started) => started?.write(keys));
    else if (keys === "\r") process = start();
  });
  terminal.onResize((size) => process?.then((started) => started?.resize(size)));
  process = start();

  return () => {
    attached = false;
    process?.then((started) => started?.kill());
  };
}
