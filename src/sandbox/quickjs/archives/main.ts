// A bundle of its own, with the libraries behind gzip, tar, zip and unzip.
export { packTar, unpackTar } from "modern-tar";
export { zipContents } from "../../../workspace/transfer/read-zip";
export { ZipWriter } from "../../../workspace/transfer/zip-writer";
export { Codec } from "../codec";
