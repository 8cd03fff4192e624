// Whether a review names a classmate. reports/mentions.py has listed the words that would.

const NAMED = new Map(Object.entries(DATA.named));
const UNSPACED = /^[\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff]/;

function namedIn(view, { remarks, dismissed }) {
  const typed = [remarks, ...dismissed.map(({ reason }) => reason)].join("\n").normalize("NFD").replace(/\p{M}/gu, "");
  const words = typed.match(/\p{L}{2,}/gu) ?? [];
  const joined = words.slice(1).flatMap((word, at) => [words[at] + word, word + words[at]]).map((form) => form.toLowerCase());
  const within = [...NAMED.keys()].filter((word) => UNSPACED.test(word) && typed.includes(word));
  const others = [...words, ...joined, ...within].filter((word) => !view.ownWords.includes(word));
  return [...new Set(others.flatMap((word) => NAMED.get(word) ?? []))].sort();
}
