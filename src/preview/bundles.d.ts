declare module "*?preview" {
  const source: string;
  export default source;
}
