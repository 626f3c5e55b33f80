// Where a model's requests go, and in which protocol. The first screen loads neither this nor the profiles.
import type { Api, ModelId } from "../log/events";
import { givenUrl, type ModelOptions } from "./model";
import { profileFor } from "./profiles";

export function serverUrl(baseURL: string): URL {
  const url = givenUrl(baseURL);
  // People often paste the endpoint where the base is wanted.
  url.pathname = url.pathname.replace(/(\/chat\/completions|\/responses|\/messages)?\/*$/, "");
  const { basePath } = profileFor(url);
  if (basePath?.startsWith(url.pathname)) url.pathname = basePath;
  return url;
}

export function apiOf({
  baseURL,
  api,
  webSocket,
}: Pick<ModelOptions, "baseURL" | "api" | "webSocket">): Api {
  return api ?? (webSocket ? "responses" : (profileFor(serverUrl(baseURL)).api ?? "chat"));
}

export const modelId = (model: ModelOptions): ModelId => ({
  name: model.name,
  host: serverUrl(model.baseURL).host,
  api: apiOf(model),
});
