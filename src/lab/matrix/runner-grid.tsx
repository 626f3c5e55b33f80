import type { ReactNode } from "react";
import { RUNNERS, type RunnerName } from "../runners/runners";

interface Props<Column extends string> {
  label: string;
  runners: RunnerName[];
  columns: Record<Column, { title: string }>;
  cell(runner: RunnerName, column: Column): ReactNode;
}

/** A table with one row a runner. */
export function RunnerGrid<Column extends string>({
  label,
  runners,
  columns,
  cell,
}: Props<Column>): ReactNode {
  const names = Object.keys(columns) as Column[];
  return (
    <table className="grid" aria-label={label}>
      <thead>
        <tr>
          <th scope="col">Runner</th>
          {names.map((name) => (
            <th key={name} scope="col">
              {columns[name].title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {runners.map((runner) => (
          <tr key={runner}>
            <th scope="row" title={RUNNERS[runner]}>
              {runner}
            </th>
            {names.map((name) => (
              <td key={name}>{cell(runner, name)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
