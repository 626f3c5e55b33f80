// Packages without types.

declare module "natural-compare" {
  export default function naturalCompare(a: string, b: string): number;
}
declare module "mocha/lib/*" {
  const part: unknown;
  export default part;
}
