// A small chart of lag since it was first read, for two minutes at most.

const SPAN = 120_000;
const LEAST_SPAN = 30_000;

/** The height stands for at least this much lag, so that a healthy line lies flat. */
const LEAST_SCALE = 20_000;

/** Lag is read only while a page looks. No line is drawn across a longer time than this. */
const LONGEST_STEP = 30_000;

function shape(tag, className) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  made.setAttribute("class", className);
  return made;
}

export function createSpark() {
  const chart = shape("svg", "spark");
  chart.setAttribute("viewBox", "0 0 100 100");
  chart.setAttribute("preserveAspectRatio", "none");
  chart.setAttribute("aria-hidden", "true");
  chart.append(shape("path", "area"), shape("path", "curve"));
  return chart;
}

export function drawSpark(chart, history, now) {
  const samples = history.filter(({ at }) => now - at <= SPAN);
  const scale = Math.max(LEAST_SCALE, ...samples.map(({ lag }) => lag));
  const span = Math.max(LEAST_SPAN, ...samples.map(({ at }) => now - at));
  const runs = [];
  samples.forEach(({ at, lag }, i) => {
    if (i === 0 || at - samples[i - 1].at > LONGEST_STEP) runs.push([]);
    runs.at(-1).push([100 - (100 * (now - at)) / span, 100 - (100 * lag) / scale]);
  });
  const curve = (run) => `M${run[0]}L${run.join(" ")}`;
  const [area, line] = chart.children;
  area.setAttribute("d", runs.map((run) => `${curve(run)}V100H${run[0][0]}Z`).join(""));
  line.setAttribute("d", runs.map(curve).join(""));
}
