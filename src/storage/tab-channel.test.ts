import { expect, onTestFinished, test, vi } from "vitest";
import { TabChannel } from "./tab-channel";

function open() {
  const [channel, heard] = [new TabChannel("test"), []];
  channel.onMessage.add((message) => heard.push(message));
  onTestFinished(() => channel.close());
  return { channel, heard };
}

test("a tab that joins hears of what was saved before it was known, and of all after", async () => {
  const [first, second] = [open(), open()];
  const delta = { type: "delta", id: "a", start: 1, part: "text", text: "Hi" };
  for (const message of [{ type: "saved", id: "a" }, delta, { type: "saved", id: "a" }])
    first.channel.tell(message);
  second.channel.tell({ type: "saved", id: "b" });
  await vi.waitFor(() => expect(first.heard).toEqual([{ type: "saved", id: "b" }]));
  first.channel.tell(delta);
  await vi.waitFor(() => expect(second.heard).toEqual([{ type: "saved", id: "a" }, delta]));
});
