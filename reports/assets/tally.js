// From a finding's matches to its passages, as the command would go with the reader's switches.
// This follows choice.py, splitting.py and describe.py in queries/passages, and is tested against
// the command.

const LEAST_NEW_SHARE = 0.2;

/** The passages in the text's order, each with the words that it counts and its other sources. */
function tally(view, { off, minWords, quotations }) {
  const matches = view.matches.filter(({ whole }) => !off.has(whole.source) && whole.words >= minWords);
  const size = matches.reduce((most, { whole }) => Math.max(most, whole.first + whole.words), 0);
  const pieces = choose(matches, size, minWords).flatMap((match) => cut(match, minWords));
  const isCounted = new Uint8Array(size);
  return pieces
    .filter((piece) => quotations || !piece.quoted)
    .sort((a, b) => a.quoted - b.quoted)
    .map((piece, rank) => ({ ...piece, rank, counted: claim(isCounted, piece), rivals: matches }))
    .sort((a, b) => a.start - b.start || a.source - b.source);
}

function choose(matches, size, minWords) {
  const isTaken = new Uint8Array(size);
  return matches.filter(({ whole }) => {
    const free = unclaimed(isTaken, whole);
    const share = whole.kind === "verbatim" ? 0 : LEAST_NEW_SHARE;
    const isNew = free === whole.words || free >= Math.max(minWords, share * whole.words);
    if (isNew) claim(isTaken, whole);
    return isNew;
  });
}

function cut({ whole, pieces }, minWords) {
  const long = pieces.filter((piece) => piece.words >= minWords);
  return sum(long.map((piece) => piece.words)) < whole.words / 2 ? [whole] : long;
}

function unclaimed(flags, { first, words }) {
  return words - sum(flags.subarray(first, first + words));
}

function claim(flags, piece) {
  const fresh = unclaimed(flags, piece);
  flags.fill(1, piece.first, piece.first + piece.words);
  return fresh;
}

/** The other sources that hold most of a passage, or most of whose match lies in it. */
function alsoIn(passage) {
  const holders = passage.rivals.filter(({ whole }) => {
    const end = Math.min(whole.first + whole.words, passage.first + passage.words);
    const shared = end - Math.max(whole.first, passage.first);
    return whole.source !== passage.source && 2 * shared >= Math.min(whole.words, passage.words);
  });
  return [...new Set(holders.map(({ whole }) => whole.source))];
}
