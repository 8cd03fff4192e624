// The form that adds files to the library.

const adding = find("#add");

adding?.addEventListener("chosen", ({ detail }) => {
  if (detail.some((path) => /\.(csv|tsv|jsonl|ndjson|parquet|xlsx)(\.\w+)?$/i.test(path))) find("#columns").open = true;
});

onSubmit(adding, "Sending…", async (given, say) => {
  if (!given.has("files")) throw new Error("Choose some files first.");
  await startJob("documents", given, say);
  adding.reset();
});
