// How numbers, times and states are worded.

const UNITS = [["d", 86_400_000], ["h", 3_600_000], ["min", 60_000], ["s", 1000]];

/** Milliseconds in the largest unit that they make at least two of. */
export function duration(millis) {
  const [unit, size] = UNITS.find(([, each]) => millis >= 2 * each) ?? ["ms", 1];
  return `${Math.floor(millis / size)} ${unit}`;
}

export const number = (value) => value.toLocaleString("en-US");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const timeOfDay = (millis) => new Date(millis).toISOString().slice(11, 23);

export const instant = (millis) => `${new Date(millis).toISOString().slice(0, 19).replace("T", " ")} UTC`;

export const shortId = (id) => id.slice(0, 8);

/** One word of a shell's command line, whatever it holds. */
export const shellWord = (text) => (/^[\w:/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** The states of groups and partitions, each with its word and its tone in theme.css. */
export const STATES = {
  CURRENT: { word: "Current", tone: "good" },
  BEHIND: { word: "Behind", tone: "warn" },
  IDLE: { word: "Not reading", tone: "warn" },
  STUCK: { word: "Stuck", tone: "bad" },
  LOST: { word: "Lost changes", tone: "bad" },
  READ: { word: "Read", tone: "good" },
  WAITING: { word: "Waiting", tone: "plain" },
  OPEN: { word: "Open", tone: "good" },
  CLOSED: { word: "Closed", tone: "plain" },
};

const DELIVERY_TONES = { RUNNING: "good", RETRYING: "warn", CIRCUIT_OPEN: "bad", HALTED: "bad" };

export const deliveryState = ({ state }) => ({
  word: state[0] + state.slice(1).toLowerCase().replace("_", " "),
  tone: DELIVERY_TONES[state] ?? "plain",
});

/** The delivery of a stream, if it has one and that is failing. */
export const failingDelivery = (stream, { deliveries }) =>
  deliveries.find((delivery) => delivery.stream === stream.name && ["warn", "bad"].includes(DELIVERY_TONES[delivery.state]));
