declare module "virtual:npm-registry" {
  const address: string;
  export default address;
}

declare module "virtual:pyodide-packages" {
  export const address: string;
  export const builds: import("./python/catalog").Build[];
}
