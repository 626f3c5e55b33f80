import type { Area, Book } from "../calc/book";
import { meaningOrUnknown } from "../calc/references";
import { boundsOf, unquoted } from "../calc/tokens";
import { listed, quoted } from "../table";
import { refuse } from "../write-grid";

/** Of Orders!B2, Orders!B2:C9, a sheet's name, a defined name or Sales[Price]. Quotes are optional. */
export function areaNamed(book: Book, address: string): Area {
  const names = book.workbook.sheets.map(({ name }) => name);
  const [, given, cells = address] = /^(.*)!([^!]*)$/s.exec(address) ?? [];
  const sheet =
    given !== undefined ? book.sheetNamed(unquoted(given)) : names.length === 1 ? 0 : -1;
  const bounds = boundsOf(cells);
  if (bounds && sheet >= 0) return { ...bounds, sheet };

  const whole = book.sheetNamed(unquoted(address));
  if (whole >= 0)
    return { sheet: whole, top: 0, left: 0, bottom: book.height - 1, right: book.width - 1 };
  const node = bounds ? undefined : meaningOrUnknown(book, address, { sheet: 0, r: 0, c: 0 });
  if (node?.type === "area") return node.area;
  const example = book.address({ sheet: 0, r: 1, c: 1 });
  throw refuse(
    `${quoted(address)} names no cells. Give a sheet and a cell or range, as in "${example}". The sheets are ${listed(names, 50)}, and writeTable adds one.`,
  );
}
