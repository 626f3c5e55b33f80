import { URL_PARTS, type UrlCalls, type UrlParts } from "../../service-calls";
import type { Handlers } from "../../system-calls";
import { asOneOf, asShortText } from "./arguments";

const MAX_URL_LENGTH = 2_000_000;

const asUrlText = (value: unknown) => asShortText(value, MAX_URL_LENGTH);
const partsOf = (url: URL) =>
  Object.fromEntries(URL_PARTS.map((part) => [part, url[part]])) as UrlParts;

export const urlCalls: Handlers<UrlCalls> = {
  parseUrl(input, base) {
    const args = [asUrlText(input), base === null ? undefined : asUrlText(base)] as const;
    return URL.canParse(...args) ? partsOf(new URL(...args)) : undefined;
  },
  changeUrl(href, part, value) {
    const url = new URL(asUrlText(href));
    return partsOf(Object.assign(url, { [asOneOf(part, URL_PARTS)]: asUrlText(value) }));
  },
  parseQuery: (query) => [...new URLSearchParams(asUrlText(query))],
};
