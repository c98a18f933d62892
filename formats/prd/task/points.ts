/** A criterion is two tests, one for each point, so that the ledger sees a fall from 2 to 1. */
export const POINTS = ['first point', 'second point'];
