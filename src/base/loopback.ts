import { isSafari } from "./safari";

export const isLoopback = ({ hostname }: URL): boolean =>
  /^(localhost|127\.0\.0\.1|\[::1\])$/.test(hostname);

/** The remedy, if Safari does not let this page send anything to the address. */
export function safariRemedy(url: URL): string | undefined {
  const isPlain = url.protocol === "http:" || url.protocol === "ws:";
  return isSafari() && location.protocol === "https:" && isPlain && isLoopback(url)
    ? `Safari does not let an https page reach ${url.protocol}//${url.hostname}. Give the server a secure address, or use Chrome, Edge or Firefox on a computer.`
    : undefined;
}
