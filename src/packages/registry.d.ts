declare module "virtual:npm-registry" {
  const address: string;
  export default address;
}
