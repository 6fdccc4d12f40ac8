// Requests to the server, with the token. It is sent only as a header, and kept only by this tab.

const TOKEN = "braid-token";
const VIEW_LIMIT = 30_000;
const SILENCE_LIMIT = 10_000;

/** The server answered with a problem. Any other error means that it did not answer. */
export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);
export const forgetToken = () => sessionStorage.removeItem(TOKEN);

async function request(route, parameters, signal) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null));
  const headers = hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` } : {};
  const reply = await fetch(`v1/console/${route}?${query}`, { headers, signal });
  if (!reply.ok) throw new Refusal(reply.status, (await reply.json()).detail);
  return reply;
}

export async function fetchView(parameters, signal) {
  const reply = await request("view", parameters, AbortSignal.any([signal, AbortSignal.timeout(VIEW_LIMIT)]));
  return reply.json();
}

/** Hands over each frame of a stream's tail, until the reply ends or falls silent. */
export async function followTail(stream, signal, onFrame) {
  const silence = new AbortController();
  let timer;
  try {
    const reply = await request("tail", { stream }, AbortSignal.any([signal, silence.signal]));
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ; ) {
      timer = setTimeout(() => silence.abort(), SILENCE_LIMIT);
      const { value, done } = await reader.read();
      clearTimeout(timer);
      if (done || signal.aborted) return;
      const lines = (rest + value).split("\n");
      rest = lines.pop();
      lines.forEach((line) => onFrame(JSON.parse(line)));
    }
  } finally {
    clearTimeout(timer);
  }
}

/** Takes a step, rests a second and takes it again, until the signal is given. */
export async function repeat(signal, step) {
  while (!signal.aborted) {
    await step();
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}
