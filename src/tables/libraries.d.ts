declare module "*/generateXlsxFileContents.js" {
  /** Gives a workbook's XML, by path. */
  export default function generateParts(sheets: object[]): Record<string, string>;
}
