// Adds up the matches that the reader's switches leave. They come judged, and in their order of merit.
// reports/tally.py does the same for pages without a script.

const DISMISSED_SHARE = 0.8;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** The passages in the text's order, each with the words that it counts and its other sources. */
function tally(view, { off, minWords, quotations, dismissed }) {
  // Only a reader's own limit drops a match. The pieces of a mosaic are shorter than what may stand alone.
  const limit = minWords > view.minWords ? minWords : 0;
  const [shortest, alone] = [Math.max(limit, view.minWords), Math.max(limit, view.minWordsAlone)];
  const matches = view.matches.filter(({ whole }) => (whole.stock || !off.includes(whole.source)) && whole.words >= limit);
  const size = matches.reduce((most, { whole }) => Math.max(most, stop(whole)), 0);
  const isCounted = new Uint8Array(size);
  return choose(matches, size, alone)
    .flatMap((match) => cut(match, match.whole.words < alone ? shortest : alone))
    .filter((piece) => quotations || !piece.excused || piece.stock)
    .sort((a, b) => a.stock - b.stock || a.ownSubmission - b.ownSubmission || a.excused - b.excused)
    .map((piece, rank) => {
      if (piece.stock) return { ...piece, rank, counted: 0, countedAsStock: claim(isCounted, piece) };
      const dismissals = dismissed.filter((one) => isAlike(one, piece));
      const [dismissal] = dismissals;
      const counts = view.counts && !dismissal && !piece.ownSubmission;
      return { ...piece, rank, dismissal, dismissals, counted: counts ? claim(isCounted, piece) : 0 };
    })
    .sort((a, b) => a.start - b.start || a.source - b.source);
}

/** Each keeps the number that its stretch of text has with every switch on, so a remark can name it. */
function numbered(view, review) {
  const free = new Map(tally(view, untouched(view)).filter((one) => !one.stock).map((one, index) => [index + 1, one]));
  const passages = tally(view, review);
  const waiting = () => passages.filter((one) => !one.stock && !one.number);
  let last = free.size;
  for (const isIts of [(a, b) => a.first === b.first && a.words === b.words, (a, b) => overlap(a, b) > 0]) {
    for (const passage of waiting()) {
      [passage.number] = [...free].find(([, old]) => isIts(old, passage)) ?? [];
      free.delete(passage.number);
    }
  }
  for (const passage of [...waiting(), ...passages.filter((one) => one.stock)]) passage.number = ++last;
  return passages;
}

const overlap = (one, other) => Math.min(stop(one), stop(other)) - Math.max(one.first, other.first);

/** A dismissal holds for a stretch of the text, whichever source is named for it. */
const isAlike = (dismissal, piece) => overlap(dismissal, piece) >= DISMISSED_SHARE * piece.words;

const shareOf = (view, passages) => sum(passages.map((passage) => passage.counted)) / (view.words || 1);

/** As the macro `_summed` has them. */
function figures(view, passages) {
  const unquoted = passages.filter((passage) => !passage.excused);
  const uncredited = unquoted.filter(({ cited, miscitedAs, alsoIn }) => !cited || (miscitedAs && !alsoIn.length));
  return {
    similarity: shareOf(view, passages),
    unquoted: shareOf(view, unquoted),
    uncredited: shareOf(view, uncredited),
    sameAuthor: shareOf(view, passages.filter((passage) => passage.own)),
    stock: sum(passages.map((passage) => passage.countedAsStock ?? 0)) / (view.words || 1),
  };
}

/** Each section, with the shares of its own words. */
function sectionFigures(view, passages) {
  const size = view.sections.reduce((most, { span }) => Math.max(most, span[1]), 0);
  const covered = (some) => some.reduce((flags, one) => flags.fill(1, one.first, stop(one)), new Uint8Array(size));
  const counting = passages.filter((passage) => passage.counted);
  const flags = { similarity: covered(counting), unquoted: covered(counting.filter((passage) => !passage.excused)) };
  flags.stock = covered(passages.filter((passage) => passage.stock)).map((flag, at) => flag & ~flags.similarity[at]);
  return view.sections.map((section) => {
    const shares = Object.entries(flags).map(([name, all]) => [name, sum(all.subarray(...section.span)) / (section.words || 1)]);
    return { ...section, ...Object.fromEntries(shares) };
  });
}

/** The matches to report, each with its `rivals`: the best match of each other source there. */
function choose(matches, size, minWords) {
  const chosen = [], owners = new Int32Array(size).fill(-1);
  for (const match of matches) {
    const { whole } = match, claims = owners.subarray(whole.first, stop(whole)), shared = new Map();
    for (const owner of claims) if (owner >= 0) shared.set(owner, (shared.get(owner) ?? 0) + 1);
    const free = whole.words - sum([...shared.values()]);
    if (free === whole.words || free >= Math.max(minWords, match.needs)) {
      claims.set(claims.map((owner) => (owner < 0 ? chosen.length : owner)));
      chosen.push({ ...match, rivals: new Map() });
      continue;
    }
    const most = Math.max(...shared.values());
    for (const [owner, words] of shared) {
      const { rivals, whole: best } = chosen[owner];
      const isRival = words === most || 2 * words >= best.words;
      if (isRival && !rivals.has(whole.source)) rivals.set(whole.source, whole);
    }
  }
  return chosen;
}

function cut({ whole, pieces, cutUpTo, rivals, dropped }, minWords) {
  return (minWords > cutUpTo ? [whole] : pieces.filter((piece) => piece.words >= minWords)).map((piece, index) => {
    const others = [...rivals.values()].filter((one) => !one.stock && one.first < stop(piece) && piece.first < stop(one));
    return { ...piece, alsoIn: others.map((one) => one.source), dropped: index ? "" : dropped };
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
