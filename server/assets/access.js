// Who has access, and erasing a person.

const card = find("#tokens");
const ROLES = { search: "searches", review: "teaches", admin: "administers" };

const handedOver = (name, token) => [
  `Give this link to ${name} alone. It is shown only now. A program sends its token as Bearer.\n`,
  element("code", "", new URL(`./?token=${token}`, location.href).href),
];

function personRow({ name, role, email, created }) {
  const path = `tokens/${encodeURIComponent(name)}`;
  const act = (label, work) => Object.assign(button(label, () => attempt(card, work)), { ariaLabel: `${label}: ${name}` });
  const renew = act("New link", async () => {
    if (!(await ask(`The old link of ${name} will stop working, and they will be signed out. They keep their courses.`, "Make a new link"))) return;
    return handedOver(name, (await call("PUT", path)).token);
  });
  const revoke = act("Revoke", async () => {
    if (!(await ask(`${name} will be signed out, and will leave their courses. The courses keep their checks.`, "Revoke their access"))) return;
    await call("DELETE", path);
    await listTokens();
    return `${name} has no access any more.`;
  });
  const note = [ROLES[role], email, `since ${day(created)}`].filter(Boolean).join(" · ");
  return item(element("bdi", "", name), note, ...(email ? [] : [renew]), revoke);
}

async function listTokens() {
  const rows = (await call("GET", "tokens")).map(personRow);
  fill(find("ul", card), rows.length ? rows : [element("li", "muted", "Only whoever started the server. Give others access above.")]);
}

onSubmit(find("#token"), "Making it…", async (given) => {
  const { name, email, token } = await call("POST", "tokens", { ...Object.fromEntries(given), email: given.get("email") || null });
  find("#token").reset();
  await listTokens();
  return token ? handedOver(name, token) : `${name} can now sign in at ${new URL("./", location.href)} as ${email}.`;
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
