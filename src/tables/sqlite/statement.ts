import { bindValue, readText, readValue, type SqlValue } from "./values";
import type { Api, Wasm } from "./wasm";

const [ROW, DONE] = [100, 101];

/** What a statement needs of its connection. */
interface Owner {
  sqlite: { wasm: Wasm };
  statements: Set<Statement>;
  enter(): Api;
  error(): Error;
}

export class Statement {
  constructor(
    private readonly connection: Owner,
    readonly pointer: number,
    readonly sql: string,
  ) {
    connection.statements.add(this);
  }

  get #wasm() {
    return this.connection.sqlite.wasm;
  }

  #texts(count: number, textAt: (pointer: number, index: number) => number, first = 0) {
    return Array.from({ length: count }, (_, index) => {
      const text = textAt(this.pointer, first + index);
      return text === 0 ? null : this.#wasm.text(text);
    });
  }

  /** One fact about each column. */
  columns(fact: "decltype" | `${"database" | "origin" | "table"}_name`): (string | null)[] {
    const { api } = this.#wasm;
    return this.#texts(api.column_count(this.pointer), api[`column_${fact}`]);
  }

  get names(): string[] {
    const { api } = this.#wasm;
    return this.#texts(api.column_count(this.pointer), api.column_name).map(String);
  }

  /** A plain `?` has no name. */
  get parameters(): (string | null)[] {
    const { api } = this.#wasm;
    return this.#texts(api.bind_parameter_count(this.pointer), api.bind_parameter_name, 1);
  }

  get expandedSql(): string {
    const text = this.#wasm.api.expanded_sql(this.pointer);
    const sql = this.#wasm.text(text);
    this.#wasm.api.free(text);
    return sql;
  }

  /** Goes back to before the first row, with these parameters. */
  start(values: readonly SqlValue[]): void {
    this.reset();
    this.#wasm.api.clear_bindings(this.pointer);
    for (let index = 0; index < values.length; index++)
      if (bindValue(this.#wasm, this.pointer, index + 1, values[index] ?? null) !== 0)
        throw this.connection.error();
  }

  /** False after the last row. */
  step(): boolean {
    const status = this.connection.enter().step(this.pointer);
    if (status === ROW || status === DONE) return status === ROW;
    const error = this.connection.error();
    this.reset();
    throw error;
  }

  run(): void {
    while (this.step());
  }

  /** Ends it early. That can fail, since a statement commits as it ends. */
  finish(): void {
    if (this.reset() !== 0) throw this.connection.error();
  }

  reset(): number {
    return this.connection.enter().reset(this.pointer);
  }

  row(): SqlValue[] {
    const wasm = this.#wasm;
    const row = [];
    for (let index = 0, count = wasm.api.column_count(this.pointer); index < count; index++)
      row.push(readValue(wasm, wasm.api.column_value(this.pointer, index)));
    return row;
  }

  /** A cell as SQLite writes it. */
  text(index: number): string {
    return readText(this.#wasm, this.#wasm.api.column_value(this.pointer, index));
  }

  /** Finalizes it afterwards. */
  use<Result>(work: () => Result): Result {
    try {
      return work();
    } finally {
      this.finalize();
    }
  }

  finalize(): void {
    if (this.connection.statements.delete(this)) this.connection.enter().finalize(this.pointer);
  }
}
