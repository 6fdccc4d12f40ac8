// Where the chosen group stands in each partition. It has checkpoints only at the front of the
// lineage: what lies before them is read, and what descends from them waits.

const HALTED = new Set(["STUCK", "LOST"]);

/** Checkpoints are stored this much later than the work is done. Drawing that would only flicker. */
const CHECKPOINT_DELAY = 1000;

export class Progress {
  #fronts;
  #taken;
  #blockers = new Map();

  constructor(lineage, { group, fronts, taken }) {
    this.group = group;
    this.#taken = taken;
    this.#fronts = new Map(fronts.map((front) => [front.partition, front]));
    /** The checkpoint of a group that reads whole transactions, and so all partitions as one. */
    this.whole = this.#fronts.get("*");
    this.snapshot = this.#fronts.get("snapshot");
    this.halted = fronts.filter((front) => HALTED.has(front.health)).sort((a, b) => b.lag - a.lag);
    // A table that joins a stream descends from one of the engine's partitions that are not drawn.
    const link = fronts.find((front) => front.partition.startsWith("tables-"));
    for (const partition of lineage.partitions) {
      const unborn = partition.parents.length === 0 && link?.at < partition.start ? link : undefined;
      const before = partition.parents.map((parent) => this.#fronts.get(parent.id) ?? this.#blockers.get(parent));
      const blocker = this.snapshot ?? before.filter(Boolean).sort((a, b) => b.lag - a.lag)[0] ?? unborn;
      if (blocker && !this.#fronts.has(partition.id)) this.#blockers.set(partition, blocker);
    }
    this.heldUp = lineage.partitions.filter((partition) => this.isHeldUp(partition)).length;
  }

  /** The group's checkpoint in a partition that it has begun and not finished. */
  frontOf(partition) {
    const { whole } = this;
    if (!whole) return this.#fronts.get(partition.id);
    return partition.start <= whole.at && whole.at < partition.until ? whole : undefined;
  }

  /** The checkpoint that must pass the end of its partition before this one is begun. */
  blockerOf(partition) {
    return this.whole && partition.start > this.whole.at ? this.whole : this.#blockers.get(partition);
  }

  /** A key of STATES. */
  stateOf(partition) {
    if (this.group === null) return partition.until === Infinity ? "OPEN" : "CLOSED";
    return this.frontOf(partition)?.health ?? (this.blockerOf(partition) ? "WAITING" : "READ");
  }

  isHalted(partition) {
    return HALTED.has(this.frontOf(partition)?.health);
  }

  /** Whether a partition waits for one that is halted. */
  isHeldUp(partition) {
    return HALTED.has(this.blockerOf(partition)?.health);
  }

  /** The time up to which a partition is read. A checkpoint that was moving is taken to move on. */
  readTo(partition, now) {
    const front = this.frontOf(partition);
    if (!front) return this.blockerOf(partition) ? -Infinity : Infinity;
    if (front.health === "CURRENT" && front.lag < CHECKPOINT_DELAY) return Infinity;
    return Math.max(front.at, (front.still > 0 || front.problem ? this.#taken : now) - front.lag);
  }
}
