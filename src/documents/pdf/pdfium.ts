// PDFium, which is Chrome's PDF engine. This build has no JavaScript engine and no network.

import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";

const BAD_PASSWORD = 4;
const UNKNOWN_SECURITY = 5;

/** One open file. It is freed with its worker. */
export class Pdf {
  readonly document: number;
  readonly form: number;
  readonly pages: number;
  /** Room for what a call writes through its pointers. */
  readonly out: number;

  static async open(file: Blob, wasm: string): Promise<Pdf> {
    const response = await fetch(wasm).catch(() => undefined);
    if (!response?.ok) throw new Error("The PDF reader did not load. Check the network.");
    const api = await init({ wasmBinary: await response.arrayBuffer() });
    api.PDFiumExt_Init();
    return new Pdf(api, new Uint8Array(await file.arrayBuffer()));
  }

  private constructor(
    readonly api: WrappedPdfiumModule,
    bytes: Uint8Array,
  ) {
    this.out = this.allocate(64);
    const data = this.allocate(bytes.length);
    this.bytes(data, bytes.length).set(bytes);
    this.document = api.FPDF_LoadMemDocument(data, bytes.length, "");
    if (!this.document && [BAD_PASSWORD, UNKNOWN_SECURITY].includes(api.FPDF_GetLastError()))
      throw new Error("It is encrypted. Open it with its password, and save a copy without one.");
    this.pages = this.document && api.FPDF_GetPageCount(this.document);
    if (!this.pages) throw new Error("It is damaged, or was cut short. Get another copy.");
    this.form = api.PDFiumExt_InitFormFillEnvironment(
      this.document,
      api.PDFiumExt_OpenFormFillInfo(),
    );
  }

  allocate(size: number): number {
    return this.api.pdfium.wasmExports.malloc(size);
  }

  free(pointer: number): void {
    this.api.pdfium.wasmExports.free(pointer);
  }

  /** A view that holds only until the next call, since memory may grow. */
  bytes(pointer: number, length: number): Uint8Array {
    return this.api.pdfium.HEAPU8.subarray(pointer, pointer + length);
  }

  /** One of the numbers that the last call wrote to `out`. */
  float(index: number): number {
    return this.api.pdfium.HEAPF32[this.out / 4 + index] ?? 0;
  }

  double(index: number): number {
    return this.api.pdfium.HEAPF64[this.out / 8 + index] ?? 0;
  }

  /** For the calls that give a length in bytes, and fill a buffer with UTF-16. */
  string(get: (buffer: number, length: number) => number): string {
    const length = get(0, 0);
    if (length <= 2) return "";
    const buffer = this.allocate(length);
    get(buffer, length);
    const text = new TextDecoder("utf-16le").decode(this.bytes(buffer, length - 2));
    this.free(buffer);
    return text;
  }

  /** `number` counts from 1. Gives undefined if the page is damaged. */
  withPage<Result>(number: number, use: (page: number) => Result): Result | undefined {
    const { api, form } = this;
    const page = api.FPDF_LoadPage(this.document, number - 1);
    if (!page) return undefined;
    api.FORM_OnAfterLoadPage(page, form);
    try {
      return use(page);
    } finally {
      api.FORM_OnBeforeClosePage(page, form);
      api.FPDF_ClosePage(page);
    }
  }
}
