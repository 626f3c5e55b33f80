import { type Search, searchText } from "./search-text";

self.onmessage = ({ data }: MessageEvent<Search>) => self.postMessage(searchText(data));
