import crypto, { createHash, createHmac, randomBytes, randomInt, randomUUID } from "node:crypto";

for (const name of ["md5", "sha1", "sha256", "SHA512"]) {
  console.log(
    createHash(name)
      .update("hé")
      .update(Buffer.from([1]))
      .digest("hex"),
  );
  console.log(createHmac(name, "key").update("").digest("base64url"));
}
console.log(createHash("md5").update("x".repeat(1e6)).digest());
console.log(
  Buffer.from(
    await globalThis.crypto.subtle.digest("SHA-256", new TextEncoder().encode("a")),
  ).toString("hex"),
);
console.log(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(randomUUID()));
console.log(
  randomBytes(100_000).subarray(-32).some(Boolean),
  crypto.getRandomValues(new Uint32Array(8)).some(Boolean),
);
console.log([...new Set(Array.from({ length: 500 }, () => randomInt(1, 4)))].sort());
console.log(crypto.timingSafeEqual(Buffer.from("a"), Buffer.from("b")));
