// The live picture: when it is painted, and which partition the pointer or the keyboard is on.

import { gutterFor, paintAxes } from "./axes.js";
import { LEAST_STUCK, paintBands } from "./bands.js";
import { showDetails } from "./details.js";
import { byId } from "./dom.js";
import { Layout } from "./layout.js";
import { readPalette } from "./palette.js";

/** Time moves by under a pixel in this many milliseconds. */
const FRAME = 66;

/** A picture that is costly to paint is painted less often, to leave the page responsive. */
const REST_PER_COST = 10;

const canvas = byId("picture");
const context = canvas.getContext("2d");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

let scene = null;
let layout = null;
let palette = null;
let span = Infinity;
let selectedId = null;
let timer = 0;
let requested = false;

export function showPicture(lineage, progress, now) {
  scene = { lineage, progress, now, since: performance.now(), moving: true };
  byId("legend").hidden = progress.group === null;
  repaint();
}

/** Stops time, for as long as nothing new is known. */
export function holdPicture() {
  if (scene?.moving) scene = { ...scene, now: clock(), moving: false };
  clearTimeout(timer);
}

/** The server's time, whatever this machine's clock says. */
const clock = () => scene.now + (scene.moving ? performance.now() - scene.since : 0);

const selected = () => layout?.bands.find(({ partition }) => partition.id === selectedId);

function repaint() {
  clearTimeout(timer);
  if (requested || !scene) return;
  requested = true;
  requestAnimationFrame(() => {
    requested = false;
    const began = performance.now();
    paint();
    const rest = Math.max(FRAME, (performance.now() - began) * REST_PER_COST);
    if (scene.moving && !stillness.matches) timer = setTimeout(repaint, rest);
  });
}

function paint() {
  const { clientWidth: width, clientHeight: height } = canvas;
  const scale = devicePixelRatio;
  if (!palette || canvas.width !== Math.round(width * scale) || canvas.height !== Math.round(height * scale)) {
    canvas.width = Math.round(width * scale);
    canvas.height = Math.round(height * scale);
    palette = readPalette(context, scale);
  }
  context.setTransform(scale, 0, 0, scale, 0, 0);
  context.clearRect(0, 0, width, height);
  context.textBaseline = "middle";
  layout = new Layout(scene.lineage, clock(), span, width, height, gutterFor(scene.lineage, width));
  const band = selected();
  paintAxes(context, palette, layout);
  paintBands(context, palette, layout, scene.progress, band);
  showDetails(band, scene.progress);
}

function select(band) {
  const id = band?.partition.id ?? null;
  if (id !== selectedId) {
    selectedId = id;
    repaint();
  }
}

/** A stuck partition is drawn over its neighbours, and so is found before them. */
function bandAt(x, y) {
  const column = layout?.bands.filter(({ left, right }) => left <= x && x <= right) ?? [];
  const isNear = ({ top, bottom }) => Math.abs((top + bottom) / 2 - y) <= LEAST_STUCK / 2;
  return column.find((band) => isNear(band) && scene.progress.isHalted(band.partition)) ?? column.find(({ top, bottom }) => top <= y && y < bottom);
}

/** The keyboard starts at the trouble if there is some, and else at the first open partition. */
const firstChoice = () =>
  layout?.bands.find(({ partition }) => scene.progress.isHalted(partition)) ?? openBands()?.[0];

const openBands = () => layout?.bands.filter(({ partition }) => partition.until === Infinity).sort((a, b) => a.top - b.top);

function relative(relatives) {
  const [first] = relatives.toSorted((a, b) => a.from - b.from);
  return layout.bands.find(({ partition }) => partition === first);
}

/** The nearest band above or below that lived when this one ended. */
function neighbour(band, direction) {
  const distance = (other) => (other.top - band.top) * direction;
  return layout.bands
    .filter((other) => other.left < band.right && other.right >= band.right && distance(other) > 0)
    .sort((a, b) => distance(a) - distance(b))[0];
}

const MOVES = {
  ArrowUp: (band) => neighbour(band, -1),
  ArrowDown: (band) => neighbour(band, 1),
  ArrowLeft: (band) => relative(band.partition.parents),
  ArrowRight: (band) => relative(band.partition.children),
  Home: () => openBands()[0],
  End: () => openBands().at(-1),
};

canvas.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    select(null);
  } else if (event.key in MOVES && !event.altKey && !event.metaKey) {
    event.preventDefault();
    const band = selected();
    select(band ? MOVES[event.key](band) ?? band : firstChoice());
  }
});
canvas.addEventListener("focus", () => select(selected() ?? firstChoice()));
canvas.addEventListener("blur", () => select(null));
for (const type of ["pointermove", "pointerdown"]) {
  canvas.addEventListener(type, ({ offsetX, offsetY }) => select(bandAt(offsetX, offsetY)));
}
canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType !== "touch" && select(null));

for (const button of byId("spans").children) {
  button.addEventListener("click", () => {
    span = Number(button.dataset.span);
    [...byId("spans").children].forEach((each) => each.setAttribute("aria-pressed", each === button));
    repaint();
  });
}
new ResizeObserver(repaint).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  palette = null;
  repaint();
});
