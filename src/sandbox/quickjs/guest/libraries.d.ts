// Packages without types. A slash after a name picks the package over Node's module.

declare module "assert/" {
  const assert: typeof import("node:assert");
  export default assert;
}
declare module "events/" {
  export { EventEmitter } from "node:events";
}
declare module "readable-stream/lib/stream" {
  const stream: typeof import("node:stream");
  export default stream;
}
declare module "string_decoder/" {
  export { StringDecoder } from "node:string_decoder";
}
declare module "unenv/node/querystring" {
  export { default } from "node:querystring";
}
declare module "unenv/node/url" {
  interface Url {
    parse(text: string, parseQuery?: boolean, slashesDenoteHost?: boolean): Url;
    resolveObject(relative: Url): Url;
    format(): string;
  }
  const url: { Url: new () => Url };
  export default url;
}
declare module "@pkgjs/parseargs" {
  export { parseArgs } from "node:util";
}
declare module "punycode/" {
  export { default } from "node:punycode";
}
