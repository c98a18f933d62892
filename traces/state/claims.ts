export interface Claim {
  round: number;
  /** Claims that were first seen together share the sequence number of their event. */
  seq: number;
  /** The snapshot that shows the workspace as it was then. */
  snapshot: number;
}

/** The claims at one moment. It notes only what was claimed since, as a copy for each merge would be quadratic. */
export interface SavedClaims {
  size: number;
  snapshot: number;
  /** For each unit that was claimed since, the claim that it had. */
  replaced: Map<string, Claim | undefined>;
}

/** By unit, in the order in which they were made. */
export class Claims extends Map<string, Claim> {
  private snapshot = 0;
  /** A claim comes just before the snapshot that was taken with it, if the workspace had changed. */
  private fresh: Claim | null = null;
  private saved: SavedClaims | null = null;

  add(units: readonly string[], round: number, seq: number): void {
    this.fresh = { round, seq, snapshot: this.snapshot };
    for (const unit of units) {
      if (!this.saved?.replaced.has(unit)) this.saved?.replaced.set(unit, this.get(unit));
      this.set(unit, this.fresh);
    }
  }

  /** Puts another agent's claims in the place of these. No checkpoint shows them, so none counts as a false claim. */
  adopt(units: readonly string[], round: number, seq: number): void {
    this.clear();
    for (const unit of units) this.set(unit, { round, seq, snapshot: seq });
    this.fresh = null;
  }

  /** A fork's first claims. The late ones count as its first round's, so they show no stage sooner than they did. */
  inherit(units: readonly string[], late: readonly string[]): void {
    this.adopt(units, 0, 0);
    for (const unit of late) this.set(unit, { round: 1, seq: 0, snapshot: 0 });
  }

  noteSnapshot(seq: number): void {
    if (this.fresh) this.fresh.snapshot = seq;
    [this.snapshot, this.fresh] = [seq, null];
  }

  /** The agent has run on, so the next snapshot no longer shows the newest claim. */
  noteWork(): void {
    this.fresh = null;
  }

  /** Only the newest save can be restored. */
  save(): SavedClaims {
    return (this.saved = { size: this.size, snapshot: this.snapshot, replaced: new Map() });
  }

  restore({ snapshot, replaced }: SavedClaims): void {
    for (const [unit, claim] of replaced) {
      if (claim) this.set(unit, claim);
      else this.delete(unit);
    }
    [this.snapshot, this.fresh] = [snapshot, null];
  }
}
