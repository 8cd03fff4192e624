// The two places that keep reviews. Each reads them all, and writes one unless its revision is stale.

const ANSWER_MS = 15_000;
const NO_ANSWER = "The server cannot be reached.";
const REFUSALS = {
  401: "You are signed out.",
  404: "This check was deleted, or is no longer yours. Save a copy to keep your changes.",
  422: "A remark or a reason is too long, or has a character that cannot be kept.",
  429: "The server is busy.",
  502: NO_ANSWER,
  504: NO_ANSWER,
};

class StaleReview extends Error {}

async function askServer(method, path, given) {
  const content = given && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(given) };
  const answer = await fetch(`${DATA.server.address}/${path}`, { method, signal: AbortSignal.timeout(ANSWER_MS), ...content }).catch(() => null);
  const said = await answer?.json().catch(() => null);
  if (answer?.status === 409) throw new StaleReview("Someone else is changing this review.");
  if (answer?.ok && (said || answer.status === 204)) return said;
  throw new Error(REFUSALS[answer?.status] ?? said?.detail ?? NO_ANSWER);
}

const serverStore = {
  saved: "Saved.",
  delayMs: 300, // so that typing is not sent letter by letter
  async read() {
    const byQuery = new Map(Object.entries(await askServer("GET", "reviews")));
    return DATA.views.map(({ key }) => byQuery.get(key));
  },
  write(number, { revision, sources, minWords, quotations, remarks, dismissed }) {
    const plain = dismissed.map(({ first, words, reason }) => ({ first, words, reason }));
    return askServer("PUT", "review", { query: DATA.views[number].key, revision, sources, minWords, quotations, remarks, dismissed: plain });
  },
};

/** A sandboxed frame, as in a notebook, has no storage, and any may be full. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    throw new Error("This browser keeps nothing for this page. Save a copy to keep your changes.");
  }
}

const storageKey = (number) => `echoline review ${DATA.copy}${DATA.views[number].key}`;
const storedReview = (number) => withStorage((storage) => JSON.parse(storage.getItem(storageKey(number)))) ?? DATA.reviews[number];

const browserStore = {
  saved: "Saved in this browser.",
  delayMs: 0,
  read: () => DATA.views.map((_, number) => storedReview(number)),
  write(number, review) {
    if ((storedReview(number)?.revision ?? 0) !== review.revision) throw new StaleReview("Another tab is changing this review.");
    const kept = { ...review, revision: review.revision + 1 };
    withStorage((storage) => storage.setItem(storageKey(number), JSON.stringify(kept)));
    return kept;
  },
};
