import { Buffer } from "node:buffer";

type Source = AsyncIterable<string | Uint8Array>;

async function buffer(source: Source): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of source) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}

const text = async (source: Source) => (await buffer(source)).toString();

export default {
  buffer,
  text,
  blob: async (source: Source) => new Blob([new Uint8Array(await buffer(source))]),
  json: async (source: Source): Promise<unknown> => JSON.parse(await text(source)),
  arrayBuffer: async (source: Source) => (await buffer(source)).buffer,
};
