import { Buffer } from "node:buffer";
import { HASH_NAMES, MAX_RANDOM_BYTES } from "../../service-calls";
import { viewBytes } from "../bytes";
import { absentMembers, withCode } from "../errors";
import { service } from "../service";

type Callback<Value> = (error: null, value: Value) => void;

const RANDOM_INT_BYTES = 6;
const RANDOM_INT_RANGE = 2 ** (8 * RANDOM_INT_BYTES);

const toBuffer = (data: unknown, encoding?: BufferEncoding) =>
  typeof data === "string" ? Buffer.from(data, encoding) : Buffer.from(viewBytes(data));

/** Keeps its input until `digest`, so that the worker need remember nothing. */
class Hash {
  readonly #algorithm: string;
  readonly #key: string | null;
  #chunks: Buffer[] | undefined = [];

  constructor(algorithm: string, hmacKeyHex: string | null = null) {
    this.#algorithm = algorithm.toLowerCase().replace("-", "");
    this.#key = hmacKeyHex;
    if (!HASH_NAMES.some((name) => name === this.#algorithm)) {
      throw new Error(`Digest method not supported. This sandbox has ${HASH_NAMES.join(", ")}.`);
    }
  }

  update(data: unknown, encoding?: BufferEncoding): this {
    this.#input().push(toBuffer(data, encoding));
    return this;
  }

  copy(): Hash {
    return new Hash(this.#algorithm, this.#key).update(Buffer.concat(this.#input()));
  }

  digest(encoding?: BufferEncoding | "buffer"): Buffer | string {
    const bytes = service("digest", this.#algorithm, this.#key, Buffer.concat(this.#input()));
    this.#chunks = undefined;
    const digest = Buffer.from(bytes.buffer);
    return encoding && encoding !== "buffer" ? digest.toString(encoding) : digest;
  }

  #input(): Buffer[] {
    if (this.#chunks) return this.#chunks;
    throw withCode(new Error("Digest already called"), "ERR_CRYPTO_HASH_FINALIZED");
  }
}

/** Only a secret key, for HMAC. */
class KeyObject {
  readonly type = "secret";
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  get symmetricKeySize(): number {
    return this.#bytes.length;
  }

  export(options?: { format?: string }): Buffer | object {
    const bytes = Buffer.from(this.#bytes);
    return options?.format === "jwk" ? { kty: "oct", k: bytes.toString("base64url") } : bytes;
  }
}

function getRandomValues<Target>(target: Target): Target {
  const bytes = viewBytes(target);
  for (let start = 0; start < bytes.length; start += MAX_RANDOM_BYTES) {
    bytes.set(service("randomBytes", bytes.length - start), start);
  }
  return target;
}

const random = (size: number) => getRandomValues(Buffer.alloc(size));

function deliver<Value>(value: Value, callback?: Callback<Value>): Value | undefined {
  if (!callback) return value;
  setImmediate(callback, null, value);
}

function randomInt(...args: unknown[]): number | undefined {
  const callback = typeof args.at(-1) === "function" ? (args.pop() as Callback<number>) : undefined;
  const [min, max] = (args.length > 1 ? args : [0, ...args]) as [number, number];
  const range = max - min;
  if (![min, max].every(Number.isSafeInteger) || range <= 0 || range >= RANDOM_INT_RANGE) {
    const message = '"min" and "max" must be integers, with "max" greater by less than 2 ** 48.';
    throw withCode(new RangeError(message), "ERR_OUT_OF_RANGE");
  }
  while (true) {
    const value = random(RANDOM_INT_BYTES).readUIntBE(0, RANDOM_INT_BYTES);
    // The last, partial stretch would favour low numbers.
    const isFair = value < RANDOM_INT_RANGE - (RANDOM_INT_RANGE % range);
    if (isFair) return deliver(min + (value % range), callback);
  }
}

function randomUUID(): string {
  const bytes = random(16);
  bytes[6] = (bytes.readUInt8(6) & 0x0f) | 0x40;
  bytes[8] = (bytes.readUInt8(8) & 0x3f) | 0x80;
  return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function timingSafeEqual(a: unknown, b: unknown): boolean {
  const [first, second] = [viewBytes(a), viewBytes(b)];
  if (first.length !== second.length) {
    const error = new RangeError("Input buffers must have the same byte length");
    throw withCode(error, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH");
  }
  return first.reduce((bits, byte, index) => bits | (byte ^ (second[index] ?? 0)), 0) === 0;
}

const subtle = {
  async digest(algorithm: string | { name: string }, data: unknown): Promise<ArrayBufferLike> {
    const name = typeof algorithm === "string" ? algorithm : algorithm.name;
    return (new Hash(name).update(viewBytes(data)).digest() as Buffer).buffer;
  },
  ...absentMembers(
    "crypto.subtle",
    "decrypt deriveBits deriveKey encrypt exportKey generateKey importKey sign verify".split(" "),
  ),
};

const webcrypto = { getRandomValues, randomUUID, subtle };

const ABSENT =
  "createCipheriv createDecipheriv createECDH createPrivateKey createPublicKey " +
  "createSign createVerify generateKeyPair generateKeyPairSync hkdf hkdfSync pbkdf2 pbkdf2Sync " +
  "privateDecrypt publicEncrypt scrypt scryptSync sign verify";

// Also the global `crypto`, which so serves code that forgot the import.
export default {
  ...webcrypto,
  webcrypto,
  createHash: (algorithm: string) => new Hash(algorithm),
  createHmac: (algorithm: string, key: unknown) =>
    new Hash(algorithm, toBuffer(key instanceof KeyObject ? key.export() : key).toString("hex")),
  KeyObject,
  createSecretKey: (key: unknown, encoding?: BufferEncoding) =>
    new KeyObject(toBuffer(key, encoding)),
  hash: (algorithm: string, data: unknown, encoding: BufferEncoding | "buffer" = "hex") =>
    new Hash(algorithm).update(data).digest(encoding),
  getHashes: () => [...HASH_NAMES],
  randomBytes: (size: number, callback?: Callback<Buffer>) => deliver(random(size), callback),
  randomFillSync(target: unknown, offset = 0, size = Infinity): unknown {
    const unit = (target as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
    getRandomValues(viewBytes(target).subarray(unit * offset, unit * (offset + size)));
    return target;
  },
  randomInt,
  timingSafeEqual,
  ...absentMembers("crypto", ABSENT.split(" ")),
};
