/** Apart from the tools, so that a page can check or list names without loading them. */
export const BUILT_IN_NAMES: readonly string[] = [
  "run_js",
  "run_python",
  "shell",
  "read_file",
  "write_file",
  "edit_file",
  "apply_patch",
  "list_files",
  "search_files",
  "read_table",
  "preview",
  "update_plan",
  "delegate",
  "read_log",
  "read_agent",
  "change_agent",
  "start_job",
  "read_job",
  "stop_job",
  "remember",
  "forget",
  "recall",
  "search_conversations",
  "propose",
  "use_skill",
  "search_documents",
  "find_tools",
  "query_table",
];

/** A host tool may take any other name, and then replaces the built-in tool of that name. */
export const RESERVED_NAMES = BUILT_IN_NAMES.filter(
  (name) => name !== "query_table" && name !== "run_python",
);
