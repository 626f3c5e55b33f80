import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { messageOf } from "../../../base/failure";
import { Queue } from "../../../base/queue";
import { type Embed, MODEL, type ModelFiles, type Reply, type Request } from "./model";

const MAX_TOKENS = 256;

const requests = new Queue();
let embed: Embed;

self.onmessage = ({ data }: MessageEvent<Request>) =>
  requests.run(async () => self.postMessage(await answer(data)));

async function answer(request: Request): Promise<Reply> {
  try {
    if (typeof request === "string") return { vector: await embed(request) };
    embed = await load(request);
    // A tokenizer that loads may still not work.
    return { vector: await embed("ready") };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

async function load(files: ModelFiles): Promise<Embed> {
  // Threads need an isolated page, and would take the cores that the page and the sandbox use.
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = await files.runtime.arrayBuffer();
  const tokenizer = new Tokenizer(
    JSON.parse(await files.tokenizer.text()),
    JSON.parse(await files.tokenizerConfig.text()),
  );
  const session = await InferenceSession.create(await files.weights.arrayBuffer());

  return async (text) => {
    const { ids } = tokenizer.encode(text);
    // The last token marks the end, and stays.
    ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
    const output = await session.run({
      input_ids: tensorOf(ids),
      attention_mask: tensorOf(ids.map(() => 1)),
      token_type_ids: tensorOf(ids.map(() => 0)),
    });
    return sumOfTokens(output.last_hidden_state?.data as Float32Array);
  };
}

function tensorOf(values: number[]): Tensor {
  return new Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);
}

/** It points the same way as their mean, and only the direction counts. */
function sumOfTokens(states: Float32Array): Float32Array {
  const sum = new Float32Array(MODEL.dimensions);
  states.forEach((value, index) => {
    const dimension = index % MODEL.dimensions;
    sum[dimension] = (sum[dimension] ?? 0) + value;
  });
  return sum;
}
