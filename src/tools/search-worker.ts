import { type Glob, pathsLike, type Search, searchText } from "./search-text";

self.onmessage = ({ data }: MessageEvent<Search | Glob>) =>
  self.postMessage("paths" in data ? pathsLike(data) : searchText(data));
