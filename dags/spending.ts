/** What the model calls have cost so far. A step is one call, and `cost` leaves out what is unknown. */
export interface Spending {
  steps: number;
  tokens: number;
  cost: number;
}

export function spend(spent: Spending, call: { inputTokens: number; outputTokens: number; cost: number | null }): void {
  spent.steps++;
  spent.tokens += call.inputTokens + call.outputTokens;
  spent.cost += call.cost ?? 0;
}

export function totalSpent(...spendings: Spending[]): Spending {
  const sum = (kind: keyof Spending): number => spendings.reduce((total, spent) => total + spent[kind], 0);
  return { steps: sum('steps'), tokens: sum('tokens'), cost: sum('cost') };
}
