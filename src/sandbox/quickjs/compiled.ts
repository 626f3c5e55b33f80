// What `worker/compile/` makes of code and files, and `guest/loader/` runs.

/** An `import` or `export … from`. The name "*" stands for the whole namespace. */
export interface Request {
  specifier: string;
  line: number;
  imports: [local: string, imported: string][];
  reexports: [exported: string, imported: string][];
  /** True for `export * from`. */
  star: boolean;
}

/** How the exports start that a test runner calls before it loads a module's imports. */
export const HOISTED = "__fumehoodHoisted";

export type Getters = Record<string, () => unknown>;

/** What compiled text calls in place of syntax that a function cannot hold. */
export interface Support {
  import(specifier: unknown): Promise<object>;
  meta: object;
  thrown(value: unknown): unknown;
  withStack(owner: unknown): unknown;
}

export interface CodeSupport extends Support {
  /** The top-level statement that is running. */
  line: number;
  refuseAssignment(): never;
  /** Loads a module and puts the imported names among the variables. */
  bind(request: Request): Promise<void>;
}

export interface CompiledCode {
  /** The variables that it declares. It reaches them, and earlier ones, through `scope`. */
  names: string[];
  /** Those of them that cannot be read before their declaration. */
  lexicalNames: string[];
  body(scope: object): (support: CodeSupport) => Promise<unknown>;
}

export interface CompiledEsModule {
  format: "module";
  requests: Request[];
  /** Exports that TypeScript erased. Importing one is no error. */
  types: string[];
  awaits: boolean;
  /** Its first step only declares the exports, so that a cycle can reach hoisted functions. */
  body(
    scope: object,
    /** In a file that was compiled for a test runner, what CommonJS would see. */
    ...locals: unknown[]
  ): (support: Support, declare: (exports: Getters) => void) => Generator | AsyncGenerator;
}

export type CompiledModule =
  | CompiledEsModule
  | { format: "commonjs"; body(support: Support): (...locals: unknown[]) => void }
  | { format: "json" };
