/** Upstream's kinds of test. */
export const GROUPS = ['core', 'functionality', 'error', 'regression'] as const;
export type Group = (typeof GROUPS)[number];
