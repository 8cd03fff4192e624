// From a finding's matches to its passages, as the command would go with the reader's switches.
// This repeats choice.py and describe.py in queries/passages, and a property test holds them equal.

const LEAST_NEW_SHARE = 0.2;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** The passages in the text's order, each with the words that it counts and its other sources. */
function tally(view, { off, minWords, quotations }) {
  const matches = view.matches.filter(({ whole }) => !off.has(whole.source) && whole.words >= minWords);
  const size = matches.reduce((most, { whole }) => Math.max(most, stop(whole)), 0);
  const isCounted = new Uint8Array(size);
  return choose(matches, size, minWords)
    .flatMap((match) => cut(match, minWords))
    .filter((piece) => quotations || !piece.quoted)
    .sort((a, b) => a.quoted - b.quoted)
    .map((piece, rank) => ({ ...piece, rank, counted: claim(isCounted, piece) }))
    .sort((a, b) => a.start - b.start || a.source - b.source);
}

/** The matches to report, each with its `rivals`: the best match of each other source there. */
function choose(matches, size, minWords) {
  const chosen = [], owners = new Int32Array(size).fill(-1);
  for (const match of matches) {
    const { whole } = match, claims = owners.subarray(whole.first, stop(whole)), shared = new Map();
    for (const owner of claims) if (owner >= 0) shared.set(owner, (shared.get(owner) ?? 0) + 1);
    const free = whole.words - sum([...shared.values()]);
    const share = whole.kind === "verbatim" ? 0 : LEAST_NEW_SHARE;
    if (free === whole.words || free >= Math.max(minWords, share * whole.words)) {
      claims.set(claims.map((owner) => (owner < 0 ? chosen.length : owner)));
      chosen.push({ ...match, rivals: new Map() });
      continue;
    }
    const most = Math.max(...shared.values());
    for (const [owner, words] of shared) {
      const { rivals, whole: best } = chosen[owner];
      const isAlike = words === most || 2 * words >= best.words;
      if (isAlike && !rivals.has(whole.source)) rivals.set(whole.source, whole);
    }
  }
  return chosen;
}

function cut({ whole, pieces, rivals }, minWords) {
  const long = pieces.filter((piece) => piece.words >= minWords);
  return (sum(long.map((piece) => piece.words)) < whole.words / 2 ? [whole] : long).map((piece) => {
    const others = [...rivals.values()].filter((one) => one.first < stop(piece) && piece.first < stop(one));
    return { ...piece, alsoIn: others.map((one) => one.source) };
  });
}

function claim(flags, piece) {
  const fresh = piece.words - sum(flags.subarray(piece.first, stop(piece)));
  flags.fill(1, piece.first, stop(piece));
  return fresh;
}

function stop({ first, words }) {
  return first + words;
}
