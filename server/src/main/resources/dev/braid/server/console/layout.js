// Where things are in the picture. Keys are spaced by their order, since their bytes say little
// about how many rows lie between them. Time is spaced by the logarithm of its age, so that the
// last seconds and the last week both have room.

const TOP = 6;
const AXIS = 24;
const LANE_TITLE = 22;
const LANE_GAP = 10;
const LEAST_SPAN = 3000;

/** Ages below this are spaced about evenly. */
const EVEN_AGE = 45_000;

export class Layout {
  /** Takes the width of the key labels, and how many milliseconds may be shown. */
  constructor(lineage, now, span, width, height, gutter) {
    this.now = now;
    this.left = gutter;
    this.right = width - 1;
    this.top = TOP;
    this.bottom = height - AXIS;
    this.span = Math.min(span, Math.max(LEAST_SPAN, now - lineage.start));
    this.lanes = lineage.lanes.map((lane) => visiblePart(lane, now - this.span)).filter(({ partitions }) => partitions.length > 0);
    this.#stack();
    this.bands = this.lanes.flatMap((lane) => lane.partitions.map((partition) => this.#band(partition, lane)));
  }

  x(time) {
    const age = Math.min(Math.max(this.now - time, 0), this.span);
    return this.right - ((this.right - this.left) * Math.log1p(age / EVEN_AGE)) / Math.log1p(this.span / EVEN_AGE);
  }

  /** A lane with many partitions gets more room than one with few, but not all of it. */
  #stack() {
    const room = this.bottom - this.top;
    const titled = this.lanes.length > 1 && this.lanes.length * (LANE_TITLE + LANE_GAP) < room * 0.7;
    const title = titled ? LANE_TITLE : 0;
    const gap = titled ? LANE_GAP : Math.min(LANE_GAP, room / this.lanes.length / 4);
    const weigh = (lane) => Math.sqrt(lane.cuts.length - 1);
    const unit = (room - this.lanes.length * (title + gap) + gap) / this.lanes.reduce((sum, lane) => sum + weigh(lane), 0);
    let top = this.top;
    for (const lane of this.lanes) {
      const step = (unit * weigh(lane)) / (lane.cuts.length - 1);
      lane.step = step;
      lane.titled = titled;
      lane.top = top + title;
      lane.y = new Map(lane.cuts.map((cut, rank) => [cut, lane.top + rank * step]));
      top = lane.top + unit * weigh(lane) + gap;
    }
  }

  #band(partition, { y, step }) {
    const left = Math.min(this.x(partition.start), this.right - 1);
    return { partition, step, left, right: this.x(partition.until), top: y.get(partition.from), bottom: y.get(partition.to) };
  }
}

function visiblePart(lane, since) {
  const partitions = lane.partitions.filter(({ until }) => until > since);
  const cuts = new Set();
  partitions.forEach(({ from, to }) => cuts.add(from).add(to));
  return { table: lane.table, bounds: lane.bounds, partitions, cuts: [...cuts].sort((a, b) => a - b) };
}
