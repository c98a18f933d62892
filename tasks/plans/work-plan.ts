/** One piece of work in a plan. */
export interface PlanItem {
  /** As in the plan's graph. An item that has no id of its own is known by its title. */
  id: string;
  /** One line, without its id and markup. */
  title: string;
  /** All that the plan says of it. */
  text: string;
  /** Whether it is ticked, closed or cancelled. */
  isDone: boolean;
  /** A command that shows whether it is met. */
  verify: string | null;
  /** The item that it is a subtask of. */
  parent: string | null;
}

/** A plan with all that is needed to carry it out. */
export interface WorkPlan {
  items: PlanItem[];
  /** The first of each pair is the prerequisite. */
  edges: [from: string, to: string][];
  /** What the plan says outside its items, such as its goal and its rules. */
  context: string;
  /** A sentence on how it was read: its format, its nodes and edges, and whether the edges were stated or assumed. */
  reading: string;
  warnings: string[];
}
