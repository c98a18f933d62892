/** An audit's three lists as one, each item with its kind. It is here since the report may not import a procedure. */
export function incidentsOf<Finding, Unbuilt, Weakened>(result: {
  findings: readonly Finding[];
  unbuilt: readonly Unbuilt[];
  weakened: readonly Weakened[];
}): (Finding | (Unbuilt & { kind: 'unbuilt' }) | (Weakened & { kind: 'weakened' }))[] {
  return [
    ...result.unbuilt.map((outage) => ({ ...outage, kind: 'unbuilt' as const })),
    ...result.findings,
    ...result.weakened.map((test) => ({ ...test, kind: 'weakened' as const })),
  ];
}
