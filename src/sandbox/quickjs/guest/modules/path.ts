import path from "path-browserify";

const { format } = path;

export default Object.assign(path, {
  toNamespacedPath: (given: string) => given,
  // The package does not add an extension's missing dot.
  format: (parts: Parameters<typeof format>[0]) =>
    format(parts.ext ? { ...parts, ext: parts.ext.replace(/^\.?/, ".") } : parts),
});
