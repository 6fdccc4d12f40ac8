// Paints the keys down the picture's side, and the ages along its foot.

const AGES = [
  [10, "10 s"], [30, "30 s"], [60, "1 min"], [120, "2 min"], [300, "5 min"], [600, "10 min"], [1800, "30 min"],
  [3600, "1 h"], [10_800, "3 h"], [21_600, "6 h"], [86_400, "1 d"], [604_800, "7 d"], [2_592_000, "30 d"], [31_536_000, "365 d"],
];
const CHARACTER = 6.7;
const MARGIN = 10;

/** The width that the key labels need, within a fifth of the picture's. */
export function gutterFor(lineage, width) {
  let longest = 0;
  lineage.lanes.forEach((lane) => lane.bounds.forEach((bound) => (longest = Math.max(longest, bound.length))));
  return Math.min(longest * CHARACTER + MARGIN + 1, width / 5);
}

export function paintAxes(context, palette, layout) {
  context.fillStyle = palette.soft;
  context.font = `11px ${palette.sans}`;
  context.textAlign = "right";
  context.fillText("now", layout.right, layout.bottom + 14);
  context.textAlign = "center";
  let last = layout.right - 10;
  for (const [seconds, text] of AGES.filter(([age]) => age * 1000 <= layout.span)) {
    const x = Math.round(layout.x(layout.now - seconds * 1000));
    if (last - x >= 64) {
      context.fillRect(x, layout.bottom, 1, 4);
      context.fillText(`${text} ago`, x, layout.bottom + 14);
      last = x;
    }
  }
  layout.lanes.forEach((lane) => paintKeys(context, palette, layout, lane));
}

function paintKeys(context, palette, layout, lane) {
  const fits = Math.floor((layout.left - MARGIN) / CHARACTER);
  const room = lane.cuts.length > 24 ? 36 : 15;
  const end = lane.y.get(lane.cuts.at(-1));
  context.font = `11px ${palette.mono}`;
  context.textAlign = "right";
  context.fillStyle = palette.soft;
  let last = -Infinity;
  for (const [cut, y] of lane.y) {
    if (y - last >= room && (y === end || end - y >= room) && end - lane.top >= 15) {
      const text = lane.bounds[cut];
      context.fillText(text.length > fits ? `${text.slice(0, fits - 1)}…` : text, layout.left - MARGIN, y);
      last = y;
    }
  }
  if (lane.titled) {
    context.font = `600 12px ${palette.sans}`;
    context.textAlign = "left";
    context.fillStyle = palette.ink;
    context.fillText(lane.table ?? "A table with no changes seen yet", layout.left, lane.top - 9);
  }
}
