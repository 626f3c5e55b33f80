import { FileCode, FileImage, FileSpreadsheet, FileText } from "lucide-react";
import type { ReactNode } from "react";
import { extensionOf } from "./format";

export function FileIcon({ path }: { path: string }): ReactNode {
  const extension = extensionOf(path);
  if (/^([ct]sv|xls[xmb]?|ods)$/.test(extension)) return <FileSpreadsheet />;
  if (/^([cm]?[jt]sx?|jsonl?|html|css|sh|py)$/.test(extension)) return <FileCode />;
  if (/^(png|jpe?g|gif|webp|avif|svg)$/.test(extension)) return <FileImage />;
  return <FileText />;
}
