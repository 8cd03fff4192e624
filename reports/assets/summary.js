// The figures of one finding, and what its reader has changed in them.

function drawSummary(slots, view, review, passages) {
  for (const [name, share] of Object.entries(figures(view, passages))) {
    slots[name].textContent = percent(share);
    slots[name].dataset.share = share;
    if (slots[name].matches(".apart *")) slots[name].parentNode.hidden = !share;
  }
  const kinds = Object.entries(KINDS).map(([kind, name]) => [shareOf(view, passages.filter((one) => one.kind === kind)), name]);
  tell(slots.kinds, kinds.filter(([share]) => share).map(([share, name]) => `${percent(share)} ${name}`).join(" · "));

  const dismissed = passages.filter((passage) => passage.dismissal);
  const changes = adjustments(view, review, passages);
  slots.adjusted.hidden = !changes;
  slots.reset.hidden = !switchedOff(view, review).length;
  slots.adjustments.textContent = changes;
  fill(slots.dismissals, dismissed.flatMap((passage) => passage.dismissals.map((one) => dismissalLine(passage, one))));
  tell(slots.printedRemarks, review.remarks);
  tell(slots.remarksBy, review.remarks && review.remarksBy && `Remarks by ${review.remarksBy}`);
  tell(slots.carried, review.isCarried && "This review comes from an earlier check of the same file.");
  const others = namedIn(view, review);
  tell(slots.naming, others.length && `⚠ This review names ${others.join(", ")}. The student's copy would show that.`);
  slots.review.classList.toggle("screen-only", !dismissed.length && !review.remarks);

  const left = passages.filter((passage) => !passage.dismissal && !passage.ownSubmission);
  const standing = left.filter((passage) => !passage.stock);
  const disguised = left.filter((passage) => passage.disguises.length);
  tell(slots.disguised, disguised.length && `⚠ Signs of disguise in ${counted(disguised.length, "passage")}.`);
  const credits = CREDITS.map((credit) => {
    const members = standing.filter((passage) => creditOf(passage) === credit);
    return element("li", members.length ? "" : "none", element("b", "", thousands(members.length)), ` ${credit.name}`);
  });
  const nothing = changes ? "is left" : passages.length ? "counts" : "was found";
  fill(slots.credits, standing.length ? credits : [element("li", "", `No passage ${nothing}.`)]);
}

function switchedOff(view, { off, quotations, minWords }) {
  return [off.length && counted(off.length, "source"), !quotations && "quoted text", minWords > view.minWords && `passages under ${minWords} words`].filter(Boolean);
}

function adjustments(view, review, passages) {
  const [switched, dismissed] = [switchedOff(view, review), passages.filter((passage) => passage.dismissal)];
  const changes = [switched.length && `Switched off: ${switched.join(", ")}.`, dismissed.length && `Dismissed: ${counted(dismissed.length, "passage")}.`].filter(Boolean);
  return changes.length ? `${changes.join(" ")} With everything on: ${percent(view.similarity)}.` : "";
}

function drawConflict(slots, view, { conflicts, base }) {
  slots.conflict.hidden = !conflicts.length;
  slots.rival.textContent = (conflicts.includes("remarks") && base.remarksBy !== DATA.server?.user && base.remarksBy) || (DATA.server ? "Someone" : "Another tab");
  tell(slots.theirRemarks, conflicts.includes("remarks") && (base.remarks || "(The remarks were deleted.)"));
  tell(slots.theirLength, conflicts.includes("minWords") && `Shortest passage: ${Math.max(view.minWords, base.minWords)} words`);
  slots.keepBoth.hidden = !conflicts.includes("remarks");
}

const versionsOf = (view) => [...view.sources.keys()].filter((source) => view.sources[source].isVersion);

/** The other versions of the text, and the one switch that turns all of them off. */
function drawVersions(slots, view, review) {
  const versions = versionsOf(view);
  const off = versions.filter((source) => review.off.includes(source));
  slots.versions.hidden = !versions.length;
  slots.setAside.hidden = !view.setAside.length;
  fill(slots.setAsideNames, namedAll(view.setAside));
  if (!versions.length) return;
  fill(slots.versionNames, namedAll(versions.map((source) => view.sources[source])));
  const without = shareOf(view, tally(view, { ...review, off: [...review.off, ...versions] }));
  slots.withoutVersions.textContent = `Set ${versions.length > 1 ? "them" : "it"} aside, which leaves ${percent(without)}`;
  slots.versionsOff.checked = off.length === versions.length;
  slots.versionsOff.indeterminate = off.length > 0 && off.length < versions.length;
}

function drawStyle(slots, { styleNote, styleChanges }) {
  slots.style.hidden = !styleNote;
  tell(slots.styleNote, styleNote);
  fill(slots.styleChanges, styleChanges.flatMap(([headline, text]) => [element("h3", "", headline), element("p", "prose", element("bdi", "", text))]));
}

const byWhom = (name) => (name ? element("bdi", "muted", ` by ${name}`) : "");

function dismissalLine(passage, { reason, by }) {
  const badge = element("button", `badge ${passage.colour}`, passage.label);
  badge.dataset.passages = passage.number;
  return element("li", "", badge, ` Dismissed, ${counted(passage.words, "word")}: `, element("bdi", "", reason), byWhom(by));
}

function leftOutNote(view) {
  const parts = [...Map.groupBy(view.leftOut, (span) => span.reason)].map(
    ([reason, spans]) => `${counted(sum(spans.map((span) => span.words)), "word")} of the ${REASONS[reason]}`,
  );
  return parts.length && `Not counted: ${parts.join(" and ")}.`;
}
