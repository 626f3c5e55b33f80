declare module "*?node" {
  const source: string;
  export default source;
}
