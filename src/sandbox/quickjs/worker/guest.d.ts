declare module "*?guest" {
  const source: string;
  export default source;
}
