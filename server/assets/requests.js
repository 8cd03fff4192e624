// Calls of the API. Whatever goes wrong is thrown as an Error in plain words, with `status` and `cause`.

const NO_ANSWER = "The server cannot be reached. What you entered is still here, so try again when it is back.";
const BY_STATUS = {
  401: "You are signed out. Sign in again in another tab, and then try again here.",
  413: "That is too large for the server. Send less at once.",
  502: NO_ANSWER,
  504: NO_ANSWER,
};

/** A document's id has more digits than a number can hold. */
const exactly = (_, value, raw) => (Number.isInteger(value) && !Number.isSafeInteger(value) ? (raw?.source ?? value) : value);

/** The banner that stays for as long as the server is away, or does not know us. */
function showConnection(status) {
  const banner = document.getElementById("connection");
  const wasAway = !banner.hidden;
  banner.hidden = ![0, 401, 502, 504].includes(status);
  if (wasAway && banner.hidden) dispatchEvent(new Event("reconnected"));
  if (!wasAway && !banner.hidden) dispatchEvent(new Event("disconnected"));
  if (status !== 401) return banner.replaceChildren(banner.hidden ? "" : "There is no connection to the server.");
  const way = Object.assign(element("a", "", "Sign in again"), { href: "./", target: "_blank" });
  banner.replaceChildren("You are signed out. ", way, ", and come back to this tab.");
}

/** Only XMLHttpRequest tells how much of a body has gone. */
function upload(method, address, body, { signal, sent }) {
  return new Promise((resolve, reject) => {
    const transfer = Object.assign(new XMLHttpRequest(), { responseType: "blob", onerror: reject, onabort: reject });
    transfer.upload.onprogress = ({ loaded, total }) => sent(loaded, total);
    transfer.onload = () => resolve(new Response(transfer.response, { status: transfer.status }));
    signal?.addEventListener("abort", () => transfer.abort());
    transfer.open(method, address);
    transfer.send(body);
  });
}

/** `signal` cancels it, and `sent` is told the progress of a form. */
async function request(method, path, body, { signal, sent } = {}) {
  const isJson = body && !(body instanceof FormData);
  const given = isJson ? { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) } : { body };
  const asking = sent && body instanceof FormData ? upload(method, `api/${path}`, body, { signal, sent }) : fetch(`api/${path}`, { method, signal, ...given });
  const answer = await asking.catch(() => {
    if (signal?.aborted) throw Object.assign(new Error("Cancelled."), { name: "AbortError" });
    showConnection(0);
    throw Object.assign(new Error(NO_ANSWER), { status: 0 });
  });
  const { ok, status } = answer;
  showConnection(status);
  if (ok) return answer;
  const cause = await answer.json().catch(() => ({}));
  const message = (status !== 401 && cause.detail) || BY_STATUS[status] || "The server failed. Try again, or tell your administrator.";
  throw Object.assign(new Error(message, { cause }), { status });
}

async function call(...given) {
  return JSON.parse((await (await request(...given)).text()) || "null", exactly);
}
