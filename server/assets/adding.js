// The form that adds files to the library.

const adding = find("#add");
const TABLE = /\.(csv|tsv|jsonl|ndjson|parquet|xlsx)(\.\w+)?$/i;

/** Only to suggest. The server reads the table, and says what it has if a name is wrong. */
async function headingsOf(file) {
  const [first] = (await file.slice(0, 10_000).text()).split(/[\r\n]/);
  return first.split(/[,;\t]/).map((name) => name.replace(/^"|"$/g, "").trim()).filter(Boolean);
}

adding?.addEventListener("chosen", async ({ detail }) => {
  if (detail.some(([path]) => TABLE.test(path))) find("#columns").open = true;
  const [, sheet] = detail.find(([path]) => /\.[ct]sv$/i.test(path)) ?? [];
  const names = sheet ? await headingsOf(sheet).catch(() => []) : [];
  fill(find("#column-names"), names.map((name) => new Option(name)));
});

onSubmit(adding, "Sending…", async (given, say) => {
  if (!given.has("files")) throw new Error("Choose some files first.");
  await sendThenClear(adding, ["text_column", "id_column"], () => startJob("documents", given, say));
  // The next files may be students' work, or have a name by chance.
  for (const box of adding.querySelectorAll("[name=submissions], [name=replace]")) box.checked = false;
});
