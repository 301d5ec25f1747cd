/** What a file in dashboards/ describes. Sizes and links are worked out from it. */
export interface Dashboard {
  title: string;
  about: string;
  /** Beside the data source, the cluster and the node, which every dashboard has. */
  variables: Variable[];
  /** Each row's title and its panels. Only the first is open, and it must be quick on a whole fleet. */
  rows: Record<string, Panel[]>;
  /** Further queries that say why a panel is empty, by the reason that they stand for. */
  reasons?: Record<string, string>;
}

/** A choice among the values that some series have for a label, or a number to type. */
export type Variable = { name: string; title: string } & ({ of: string } | { value: string });

export type Panel = Graph | Table;

interface Common {
  title: string;
  about: string;
  /** What the panel says when it is empty, if that does not point at a missing event. */
  empty?: string;
}

export interface Graph extends Common {
  unit: string;
  /** Each legend and its query. */
  lines: Record<string, string>;
}

export interface Table extends Common {
  /** The labels that tell the rows apart, in the order shown. */
  labels: string[];
  columns: Record<string, { unit: string; query: string }>;
  /** Words to show in place of a column's values. */
  words?: Record<string, Record<string, string>>;
}
