// A stream's partitions, linked to their lanes, parents and children.

export class Lineage {
  constructor({ version, lanes }) {
    this.version = version;
    this.lanes = lanes;
    this.byId = new Map();
    for (const lane of lanes) {
      for (const partition of lane.partitions) {
        partition.lane = lane;
        partition.children = [];
        partition.parents = partition.parents.map((id) => this.byId.get(id)).filter(Boolean);
        partition.parents.forEach((parent) => parent.children.push(partition));
        this.byId.set(partition.id, partition);
      }
    }
    /** Parents come before their children. */
    this.partitions = [...this.byId.values()];
    // Phoenix lists children before it closes their parent, and may end it after they begin.
    for (const partition of this.partitions) {
      const starts = partition.children.map((child) => child.start);
      partition.until = starts.length > 0 ? Math.min(...starts) : partition.end ?? Infinity;
    }
    /** The earliest start that is known. An unknown one is 0. */
    this.start = this.partitions.reduce((least, { start }) => (start > 0 ? Math.min(least, start) : least), Infinity);
  }
}
