// The theme's colours as a canvas needs them. Each state has a texture as well as a colour.

const TILE = 6;

export function readPalette(context, scale) {
  const style = getComputedStyle(document.documentElement);
  const value = (name) => style.getPropertyValue(`--${name}`).trim();

  function texture(name, draw) {
    const size = Math.round(TILE * scale);
    const tile = new OffscreenCanvas(size, size).getContext("2d");
    tile.scale(size / TILE, size / TILE);
    tile.fillStyle = value(name);
    tile.fillRect(0, 0, TILE, TILE);
    tile.fillStyle = tile.strokeStyle = value(`${name}-mark`);
    draw(tile);
    const pattern = context.createPattern(tile.canvas, "repeat");
    pattern.setTransform(new DOMMatrix().scale(1 / scale));
    return pattern;
  }

  return {
    ...Object.fromEntries(["card", "line", "ink", "soft", "bad", "read", "sans", "mono"].map((name) => [name, value(name)])),
    readOld: value("read-old"),
    onRead: value("on-read"),
    unread: texture("unread", (tile) => {
      tile.globalAlpha = 0.55;
      tile.fillRect(0, 0, 1, TILE);
    }),
    stuck: texture("stuck", (tile) => tile.stroke(new Path2D("M-1 7L7-1M-1 1L1-1M5 7L7 5"))),
    waiting: texture("waiting", (tile) => tile.fill(new Path2D("M2 3a1 1 0 1 0 2 0a1 1 0 1 0-2 0"))),
  };
}
