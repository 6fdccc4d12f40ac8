// Paints the partitions. A channel opens between the children of a split, and closes again where
// they merge, so that the lineage reads as one river.

import { duration, shortId } from "./words.js";

const CHANNEL = 7;
const BEND = 44;
const LABEL = 80;

/** Bands thinner than this are plain rectangles, which is much faster by the thousand. */
const THIN = 5;

/** However thin their bands, a partition that is stuck and those that it holds up are this high. */
export const LEAST_STUCK = 6;

export function paintBands(context, palette, layout, progress, selected) {
  const read = context.createLinearGradient(layout.left, 0, layout.right, 0);
  read.addColorStop(0, palette.readOld);
  read.addColorStop(1, palette.read);
  const edgeOf = ({ partition, left, right }) => Math.min(Math.max(layout.x(progress.readTo(partition, layout.now)), left), right);

  for (const band of layout.bands) {
    const { partition } = band;
    const rest = progress.isHalted(partition) ? palette.stuck : progress.blockerOf(partition) ? palette.waiting : palette.unread;
    paintBand(context, palette, band, edgeOf(band), read, rest);
  }
  const halted = layout.bands.filter(({ partition }) => progress.isHalted(partition));
  layout.bands
    .filter(({ partition, top, bottom }) => bottom - top < THIN && progress.isHeldUp(partition))
    .forEach((band) => widen(context, palette.waiting, band, band.left));
  halted.forEach((band) => markHalt(context, palette, band, edgeOf(band)));
  layout.bands.forEach((band) => label(context, palette, band, edgeOf(band)));
  const worst = halted.find(({ partition }) => progress.frontOf(partition) === progress.halted[0]);
  if (worst) flag(context, palette, layout, worst, edgeOf(worst), progress.halted[0]);
  if (selected) {
    context.strokeStyle = palette.ink;
    context.lineWidth = 2;
    context.stroke(outline(selected));
  }
}

function paintBand(context, palette, band, edge, read, rest) {
  const { partition, left, right, top, bottom } = band;
  const height = bottom - top;
  if (height < THIN) {
    // Whole pixels, or neighbours would blur into a pattern that means nothing.
    const y = Math.round(top);
    const rows = Math.round(bottom) - y;
    fill(context, read, left, y, edge - left, rows);
    fill(context, rest, edge, y, right - edge, rows);
    // With no room for channels, a shade that follows from the id tells neighbours apart.
    context.globalAlpha = (partition.id.charCodeAt(0) % 8) / 26;
    fill(context, palette.card, left, y, right - left, rows);
    context.globalAlpha = 1;
    return;
  }
  context.save();
  context.clip(outline(band));
  fill(context, read, left, top, edge - left, height);
  fill(context, rest, edge, top, right - edge, height);
  if (partition.parents.length > 0 && right - left > 3) {
    context.globalAlpha = 0.75;
    fill(context, palette.card, left, top, 1, height);
  }
  context.restore();
}

function fill(context, style, x, y, width, height) {
  if (width > 0 && height > 0) {
    context.fillStyle = style;
    context.fillRect(x, y, width, height);
  }
}

function outline({ partition, step, left, right, top, bottom }) {
  const inset = Math.min(CHANNEL, step / 7);
  const bend = Math.min(BEND, (right - left) / 2);
  const { from, to, parents, children } = partition;
  // An edge meets its neighbour's where a relative spans the key between them.
  const edge = (relatives, key, y, side) => (relatives.some((each) => each.from < key && key < each.to) ? y : y + side * inset);
  const path = new Path2D();
  path.moveTo(left, edge(parents, from, top, 1));
  path.quadraticCurveTo(left, top + inset, left + bend, top + inset);
  path.lineTo(right - bend, top + inset);
  path.quadraticCurveTo(right, top + inset, right, edge(children, from, top, 1));
  path.lineTo(right, edge(children, to, bottom, -1));
  path.quadraticCurveTo(right, bottom - inset, right - bend, bottom - inset);
  path.lineTo(left + bend, bottom - inset);
  path.quadraticCurveTo(left, bottom - inset, left, edge(parents, to, bottom, -1));
  path.closePath();
  return path;
}

function widen(context, style, { right, top, bottom }, from) {
  const left = Math.min(from, right - LEAST_STUCK);
  fill(context, style, left, Math.round((top + bottom - LEAST_STUCK) / 2), right - left, LEAST_STUCK);
}

function markHalt(context, palette, band, edge) {
  const { right, top, bottom } = band;
  if (bottom - top < THIN) {
    widen(context, palette.bad, band, edge);
    return;
  }
  context.save();
  context.clip(outline(band));
  fill(context, palette.bad, Math.min(edge, right - 3), top, 3, bottom - top);
  context.restore();
}

/** A band's id stands on its read part if that has room, and else on a plate, clear of the texture. */
function label(context, palette, { partition, left, right, top, bottom }, edge) {
  if (bottom - top < 22 || right - left < LABEL) return;
  const y = (top + bottom) / 2;
  context.font = `11px ${palette.mono}`;
  context.textAlign = "left";
  const plain = edge - left >= LABEL;
  const x = !plain && right - edge >= LABEL ? edge : left;
  if (!plain) plate(context, palette.card, x + 10, y, 64, 17);
  context.fillStyle = plain ? palette.onRead : palette.soft;
  context.fillText(shortId(partition.id), x + 15, y + 0.5);
}

function flag(context, palette, layout, band, edge, front) {
  const text = front.problem ? "Changes lost" : `Stuck · ${duration(front.lag)}`;
  context.font = `600 12px ${palette.sans}`;
  context.textAlign = "left";
  const width = context.measureText(text).width + 20;
  const x = Math.max(layout.left + 4, Math.min(edge + 10, band.right - width - 4));
  const height = band.bottom - band.top;
  const outside = band.top - layout.top > 28 ? band.top - 16 : band.bottom + 16;
  const y = height >= 72 ? band.top + 24 : height >= 30 && edge - band.left >= LABEL ? band.top + height / 2 : outside;
  plate(context, palette.bad, x, y, width, 21);
  context.fillStyle = palette.card;
  context.fillText(text, x + 10, y + 0.5);
}

function plate(context, style, x, middle, width, height) {
  context.beginPath();
  context.roundRect(x, middle - height / 2, width, height, height / 2);
  context.fillStyle = style;
  context.fill();
}
