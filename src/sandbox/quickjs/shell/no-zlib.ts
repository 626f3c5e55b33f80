// Stands in for `node:zlib`, which just-bash's browser build imports. Its gzip commands are left out.
function absent(): never {
  throw new Error("gzip is not available in this sandbox");
}

export { absent as gzipSync, absent as gunzipSync };
export const constants = {};
