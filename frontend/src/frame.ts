/** The JSON that Python sends. treewidget/panels and treewidget/view build it. */

export type Mark = [tag: string, attributes: Record<string, string | number>, text?: string];
/** Text, then "bold" or a colour. */
export type Span = [text: string, style?: string];
export type BarPart = [share: number, colour: string];
export type Chart = { width: number; height: number; elements: Mark[]; description: string };

export type Legend = {
  title: string;
  swatches: [label: string, colour: string][];
  scale: { low: string; high: string; colours: string[] } | null;
};

export type SceneNode = {
  index: number;
  kind: "leaf" | "split" | "fold";
  x: number;
  y: number;
  card: Mark[];
  summary: string;
  manual: boolean;
  branch: { parent: number; yes: boolean; d: string; width: number; label: Mark[]; condition: string } | null;
  stop?: { tag: string; reason: string } | null;
  cost?: string[] | null;
};

export type Scene = {
  title: string;
  top: string;
  nodes: SceneNode[];
  card: [width: number, height: number];
  bounds: [left: number, top: number, right: number, bottom: number];
  legend: Legend;
};

export type Details = {
  title: string;
  subtitle: string;
  path: string[];
  holds: [text: string, colour: string | null][];
  lines: Span[][];
};

export type Stop = [x: number, threshold: string];
export type Threshold = { chart: Chart; stops: Stop[]; at: number | null; bottom: number; text: string; note: string };
export type Chip = [code: number, label: string, rows: number, yes: boolean, bar: BarPart[]];
export type Levels = { chips: Chip[]; ordered: boolean; unlisted: number };

export type Editor = {
  feature: number;
  name: string;
  threshold: Threshold | null;
  levels: Levels | null;
  missing: { text: string; value: string; options: [value: string, label: string][] } | null;
  sides: { condition: string; facts: string; bar: BarPart[] | null; mean: string | null }[];
  lines: Span[][];
  caution: string | null;
  refusal: string | null;
  canApply: boolean;
};

export type Candidate = { feature: number; text: string; why?: string; gain?: string; share?: number; tie?: boolean };

export type NodePanel = {
  tab: "node";
  node: string;
  details: Details;
  remark: string | null;
  isLeaf: boolean;
  canGrow: boolean;
  hidden: boolean;
  measure: string;
  candidates: Candidate[];
  unlisted: number;
  editor: Editor | null;
};

export type RegionsPanel = {
  tab: "regions";
  choices: [feature: number, name: string][];
  x: number;
  y: number | null;
  target: string;
  chart: Chart | null;
  notes: string[];
};

export type PruningPanel = {
  tab: "pruning";
  chart: Chart;
  span: [top: number, bottom: number];
  legend: [label: string, colour: string][];
  steps: { leaves: number; x: number; alpha: string | null; errors: string }[];
  /** For each split on screen, the fewest leaves at which it is still a split. */
  survivesFrom: Record<number, number>;
  /** For each folded node, the leaves left under it at each step. */
  foldKeeps: Record<number, number[]>;
  choice: number | null;
  advice: string | null;
  caveat: string | null;
  canValidate: boolean;
};

export type ScorePanel = {
  tab: "score";
  comparison: [measure: string, ours: string, theirs: string][];
  rows: string;
  hint: string | null;
  confusion: { labels: string[]; cells: [count: string, share: number][][]; note: string } | null;
  residuals: { chart: Chart; note: string } | null;
  importances: [name: string, share: number, text: string][];
};

export type PredictPanel = {
  tab: "predict";
  row: number;
  count: number;
  label: string | null;
  fields: { feature: number; name: string; value: string; asked: boolean; options: string[] | null }[];
  answers: [question: string, value: string, yes: boolean][];
  skipped: number;
  leaf: string;
  prediction: string;
  colour: string;
  basis: string;
  actual: string | null;
};

export type RowsPanel = {
  tab: "rows";
  title: string;
  header: string[];
  cells: (string | null)[][];
  page: number;
  pages: number;
  range: string;
  unlisted: number;
};

type TabPanel = NodePanel | RegionsPanel | PruningPanel | ScorePanel | PredictPanel | RowsPanel;
export type Panel = TabPanel | { tab: "failed" };
export type Tab = TabPanel["tab"];

export type Frame = {
  scene: Scene;
  /** Null until asked for, when working it out could hold up the tree. */
  panel: Panel | null;
  revision: number;
  snapshot: string;
  status: Span[];
  caption: { heading: string; text: string };
  error: string | null;
  notes: string[];
  rules: Record<string, string>;
  canUndo: boolean;
  canRedo: boolean;
  practice: boolean;
  selected: string;
  tab: Tab | null;
  canFold: boolean;
  busy: { label: string; done: number; edits: boolean } | null;
  recipe: string | null;
};

export type Command =
  | {
      type:
        | "undo"
        | "redo"
        | "reset"
        | "prune_weakest"
        | "fold"
        | "validate"
        | "cancel"
        | "poll"
        | "picture"
        | "panel"
        | "dismiss";
    }
  | { type: "step"; node?: string }
  | { type: "grow" | "prune" | "apply" | "select" | "unfold"; node: string }
  | { type: "prune_to"; leaves: number }
  | { type: "rule"; name: string; value: string }
  | { type: "size"; room: number }
  | { type: "tab"; tab: Tab | null }
  | { type: "draft"; node: string; feature?: number; threshold?: string; level?: number; missing?: string }
  | { type: "axes"; x: number; y: number | null }
  | { type: "region"; index: number; revision: number }
  | { type: "predict"; row?: number; feature?: number; value?: string }
  | { type: "page"; page: number }
  | { type: "export"; format: string };
