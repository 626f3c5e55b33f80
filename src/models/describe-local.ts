// A local server runs a model with the window that it was started with, often far below the model's own.
import type { ModelFacts } from "./facts";
import { asCount, asObject, asObjects, asText, type Fields } from "./loose-json";
import { STALL_MS } from "./stream";

/** Posts `body` to a path below the base URL, or gets it. Gives no fields unless it is answered. */
export type Ask = (path: string, body?: object, ms?: number) => Promise<Fields>;

interface LocalServer {
  /** Its profile's. */
  name: string;
  /** How its list of models shows which server it is. */
  owner: string;
  describe(name: string, ask: Ask, listed: Fields[]): Promise<ModelFacts>;
}

/** Models with fewer parameters do better with a short prompt and few tools. */
const SMALL_BELOW = 5e9;

/** What Ollama loads a model with on most computers, unless it is told otherwise. */
const DEFAULT_WINDOW = 4096;

export const LOCAL_SERVERS: readonly LocalServer[] = [
  { name: "Ollama", owner: "library", describe: ollama },
  { name: "LM Studio", owner: "organization_owner", describe: lmStudio },
  { name: "llama.cpp", owner: "llamacpp", describe: llamaCpp },
];

async function ollama(model: string, ask: Ask): Promise<ModelFacts> {
  const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
  const loadedWindow = async (): Promise<number | undefined> =>
    asCount(
      asObjects((await ask("/../api/ps")).models).find((each) =>
        [each.name, each.model].some((name) => names.includes(asText(name).toLowerCase())),
      )?.context_length,
    );
  const [shown, loaded] = await Promise.all([ask("/../api/show", { model }), loadedWindow()]);
  const info = asObject(shown.model_info);
  const parameter = (name: string): number | undefined =>
    asCount(new RegExp(`^${name} +(\\S+)`, "m").exec(asText(shown.parameters))?.[1]);

  let window = loaded;
  const isRemote = Boolean(shown.remote_host) || /[:-]cloud$/.test(model);
  if (isRemote) window = asCount(info[`${info["general.architecture"]}.context_length`]);
  else if (!window) {
    // Only a loaded model has a window. With no prompt this just loads it, as the first request would.
    if (shown.details) await ask("/../api/generate", { model }, STALL_MS);
    window = (await loadedWindow()) || parameter("num_ctx");
  }
  return {
    ...(window || isRemote ? { window } : { window: DEFAULT_WINDOW, isWindowAssumed: true }),
    vision: Array.isArray(shown.capabilities) ? shown.capabilities.includes("vision") : undefined,
    temperature: parameter("temperature"),
    isSmall: isSmall(asCount(info["general.parameter_count"])),
  };
}

async function lmStudio(name: string, ask: Ask): Promise<ModelFacts> {
  const model = asObjects((await ask("/../api/v1/models")).models).find(
    ({ key, loaded_instances }) =>
      key === name || asObjects(loaded_instances).some(({ id }) => id === name),
  );
  if (!model) {
    // Before version 0.4.
    const old = asObjects((await ask("/../api/v0/models")).data).find(({ id }) => id === name);
    return old ? { window: asCount(old.loaded_context_length), vision: old.type === "vlm" } : {};
  }
  const instances = asObjects(model.loaded_instances);
  const instance = instances.find(({ id }) => id === name) ?? instances[0];
  const billions = /^([\d.]+)B$/.exec(asText(model.params_string))?.[1];
  return {
    window: asCount(asObject(instance?.config).context_length),
    vision: asObject(model.capabilities).vision === true,
    isSmall: isSmall(Number(billions) * 1e9),
  };
}

async function llamaCpp(name: string, ask: Ask, listed: Fields[]): Promise<ModelFacts> {
  const { default_generation_settings: settings, modalities } = await ask("/../props");
  const { meta } = listed.find(({ id }) => id === name) ?? listed[0] ?? {};
  return {
    window: asCount(asObject(settings).n_ctx) || undefined,
    vision: modalities ? asObject(modalities).vision === true : undefined,
    isSmall: isSmall(asCount(asObject(meta).n_params)),
  };
}

const isSmall = (parameters: number | undefined): boolean | undefined =>
  parameters ? parameters < SMALL_BELOW : undefined;
