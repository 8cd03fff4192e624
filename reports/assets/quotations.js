// The quotations of a text, each beside its place in the library. They are in no figure.

const QUOTATION_GROUPS = [
  { status: "altered", name: "altered", meaning: "The words differ from the library's copy, and no ellipsis or brackets show it, or they hide a “not”. The writer may have used another edition or translation." },
  { status: "not-found", name: "not found in the library" },
  { status: "exact", name: "exact", meaning: "The source has these words. Case, punctuation, spelling, and changes that are marked by an ellipsis or brackets do not count." },
];
const INCIDENTAL_NOTE = "These look like titles, terms, scare quotes or dialogue, and so probably lay no words to a source.";
const DIFFERENCE_TAGS = { added: "ins", changed: "ins", "left-out": "ins", spelling: "em", apparatus: "del" };

function* quotationGroups({ rows, caveat }, goTo, pageful = PAGEFUL) {
  for (const { status, name, meaning } of QUOTATION_GROUPS) {
    const members = rows.filter((one) => one.status === status && !one.incidental);
    if (members.length) yield quotationGroup(`${counted(members.length, "quotation")} ${name}`, meaning ?? caveat, members, goTo, pageful);
  }
  const others = rows.filter((one) => one.incidental);
  if (!others.length) return;
  const summary = element("summary", "", `${thousands(others.length)} more in quotation marks: titles, terms or dialogue`);
  yield element("details", "screen-only", summary, quotationGroup("Probably not quotations", `${INCIDENTAL_NOTE} ${caveat}`, others, goTo, pageful));
}

function quotationGroup(title, meaning, members, goTo, pageful) {
  const group = part("group");
  group.title.textContent = title;
  group.meaning.textContent = meaning;
  group.more.onclick = () => {
    for (const one of members.splice(0, pageful)) group.passages.append(quotationCard(one, goTo));
    group.more.hidden = !members.length;
  };
  group.more.onclick();
  return group.root;
}

function quotationCard(quotation, goTo) {
  const card = part("quotation");
  const marked = (pieces) => pieces.map(([text, kind]) => (kind ? element(DIFFERENCE_TAGS[kind], "", text) : text));
  card.here.textContent = `This text, ${quotation.here}`;
  card.here.onclick = () => goTo(quotation.start);
  card.ours.append(...marked(quotation.ours));
  if (quotation.source) {
    card.there.append(...named(quotation.source), quotation.there ? `, ${quotation.there}` : "", quotation.secondhand ? ", which quotes it too" : "");
    card.theirs.append(...(quotation.theirs.length ? marked(quotation.theirs) : [element("span", "muted", "Its text is not shown.")]));
  }
  card.there.hidden = card.theirs.hidden = !quotation.source;
  card.sides.classList.toggle("sides", Boolean(quotation.source));
  card.differences.append(...quotation.differences.map((told) => element("li", "", told)));
  card.differences.hidden = !quotation.differences.length;
  return card.root;
}
