import { OpenPlayground } from "../harness/playground";
import type { HostTool } from "../tools/host-tool";
import { Approvals } from "../ui/chat/approval";
import { download } from "../ui/download";
import { loadSettings } from "./settings/settings";
import { tourModel } from "./tour/model";

export interface Services {
  playground: OpenPlayground;
  approvals: Approvals;
}

export async function startServices(): Promise<Services> {
  const approvals = new Approvals();
  const downloadFile: HostTool = {
    name: "download_file",
    description:
      "Save a workspace file to the user's computer. Use it only when they ask for a download.",
    parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
    async run(input, { conversationId }) {
      const { path } = input as { path: string };
      download(path, await (await playground.open(conversationId)).files.read(path));
      return `The browser was given ${path} to download.`;
    },
  };
  const playground: OpenPlayground = await OpenPlayground.start(
    {
      // Every turn is given its model as it starts, so this one only has to exist.
      model: tourModel,
      storageKey: "fumehood",
      tools: [downloadFile],
      get limits() {
        return loadSettings().limits;
      },
    },
    approvals.ask,
  );
  return { playground, approvals };
}
