export function dataUrl(content: string | Uint8Array, type: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([content as BlobPart], { type }));
  });
}

export const scriptUrl = (code: string): Promise<string> =>
  dataUrl(code, "text/javascript;charset=utf-8");
