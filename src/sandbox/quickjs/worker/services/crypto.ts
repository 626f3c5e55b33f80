import { hmac } from "@noble/hashes/hmac.js";
import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha224, sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import { hexToBytes } from "@noble/hashes/utils.js";
import { type CryptoCalls, HASH_NAMES, MAX_RANDOM_BYTES } from "../../service-calls";
import type { Handlers } from "../../system-calls";
import { asInteger, asText } from "../guest-error";
import { asBytes, asOneOf } from "./arguments";

// Not `crypto.subtle`, which is asynchronous and lacks MD5.
const HASHES = { md5, sha1, sha224, sha256, sha384, sha512 };

export const cryptoCalls: Handlers<CryptoCalls> = {
  digest(algorithm, key, data) {
    const hash = HASHES[asOneOf(algorithm, HASH_NAMES)];
    return key === null ? hash(asBytes(data)) : hmac(hash, hexToBytes(asText(key)), asBytes(data));
  },
  randomBytes: (count) =>
    crypto.getRandomValues(new Uint8Array(Math.min(asInteger(count), MAX_RANDOM_BYTES))),
};
