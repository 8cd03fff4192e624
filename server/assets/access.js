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

onSubmit(find("#erase"), "Erasing…", async (given) => {
  if (!confirm(`Erase all that ${given.get("author")} wrote? This cannot be undone.`)) return;
  const { documents, findings } = await call("POST", "erase", Object.fromEntries(given));
  find("#erase").reset();
  return `Erased ${counted(documents, "document")} and ${counted(findings, "kept report")}.`;
});

attempt(card, listTokens);
