declare module "*?preview" {
  const source: string;
  export default source;
}

/** In such a bundle, a style sheet is its text. */
declare module "tailwindcss/*.css" {
  const text: string;
  export default text;
}
