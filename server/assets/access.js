// Tokens, and erasing a person.

const card = find("#tokens");

async function listTokens() {
  const rows = (await call("GET", "tokens")).map(({ name, role, created }) => {
    const revoke = () => attempt(card, async () => {
      if (!confirm(`The link and the token of ${name} will stop working. Revoke them?`)) return;
      await call("DELETE", `tokens/${encodeURIComponent(name)}`);
      await listTokens();
    });
    return item(element("bdi", "", name), `${role} · since ${day(created)}`, button("Revoke", revoke));
  });
  fill(find("ul", card), rows.length ? rows : [element("li", "muted", "Only whoever started the server. Make a link above for anyone else.")]);
}

onSubmit(find("#token"), "Making it…", async (given) => {
  const { name, token } = await call("POST", "tokens", Object.fromEntries(given));
  find("#token").reset();
  await listTokens();
  const address = new URL(`./?token=${token}`, location.href).href;
  return [`Give this link to ${name} alone. It is shown only now. A program sends its token as Bearer.\n`, element("code", "", address)];
});

const erasing = find("#erase");
const plan = find("#plan");
const GOING = {
  documents: "Documents in the library",
  findings: "Their kept reports",
  uploads: "Files that wait for their job",
  excerpts: "Reports of others, which lose their name and text",
  results: "Results of other jobs, which can be made again",
};
const STAYING = {
  same_text: "These stay. They have one of their texts and no author, so remove them in the Library if they are theirs",
  mentions: "These stay, and may name them. Read them and judge",
};

function listed(report, headings) {
  return Object.entries(headings).flatMap(([field, heading]) =>
    report[field]?.length ? [element("h3", "", heading), element("ul", "", ...report[field].map((line) => element("li", "", element("bdi", "", line))))] : [],
  );
}

async function preview(author) {
  plan.replaceChildren();
  try {
    const { plan: report } = await call("POST", "erase", { author, dry_run: true });
    fill(plan, [...listed(report, { ...GOING, ...STAYING }), button("Erase for good", () => attempt(erasing, (say) => erase(author, say)), "main")]);
    return "Nothing has been erased yet. Erasing cannot be undone.";
  } catch (error) {
    if (!error.cause?.choices?.length) throw error;
    const choice = (one) => item(element("bdi", "", one.author), one.description, button("This one", () => attempt(erasing, () => preview(one.author))));
    fill(plan, [element("ul", "items", ...error.cause.choices.map(choice))]);
    return `Several people are called ${author}. Choose one.`;
  }
}

async function erase(author, say) {
  say("Erasing…");
  plan.replaceChildren();
  const { documents, findings, ...report } = await call("POST", "erase", { author });
  erasing.reset();
  fill(plan, listed(report, STAYING));
  await listErasures();
  const rest = report.pinned_files ? " Some old files are still in use, and go as soon as they are not." : "";
  return `Erased ${counted(documents, "document")} and ${counted(findings, "kept report")}.${rest}`;
}

async function lift(author) {
  await call("POST", "erasures/lift", { author });
  await listErasures();
  return "Lifted. Their work can be added again.";
}

async function listErasures() {
  const rows = (await call("GET", "erasures")).map(({ id, erased_at, documents }) =>
    item(id, `${counted(documents, "document")}${erased_at ? ` · ${day(erased_at)}` : ""}`, button("Lift", () => attempt(find("#lift"), () => lift(id)))),
  );
  fill(find("#lift ul"), rows.length ? rows : [element("li", "muted", "Nobody has been erased.")]);
}

onSubmit(erasing, "Looking…", (given) => preview(given.get("author")));
onSubmit(find("#lift"), "Lifting…", (given) => lift(given.get("author")));

attempt(card, listTokens);
attempt(find("#lift"), listErasures);
