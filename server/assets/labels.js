// The dialog in which an administrator labels one document, or a selection.

const labelling = find("#labels");
let labelled = null; // the `selection`, what the dialog began with, and what follows its saving

function labelsIn(text) {
  const lines = text.split("\n").map((line) => line.trim()).filter(Boolean);
  return new Map(lines.map((line) => {
    const [, key, value] = line.match(/^([^=]+)=(.*)/) ?? [];
    if (!key) throw new Error(`Write “${line}” as key = value.`);
    return [key.trim().toLowerCase(), value.trim() || null];
  }));
}

/** `only` is the document, if the selection is just one. Its labels are then shown to be edited. */
function editLabels(title, selection, only, saved) {
  // A label that one line cannot hold is not offered, and stays as it is.
  const fits = ([key, value]) => !/[=\n\r]/.test(key) && !/[\n\r]/.test(value);
  const lines = Object.entries(only?.metadata ?? {}).filter(fits).map((label) => label.join(" = ")).join("\n");
  const { elements } = find("form", labelling);
  const seen = only && { author: only.author, metadata: only.metadata };
  labelled = { selection, saved, seen, author: (elements.author.value = only?.author ?? ""), labels: labelsIn((elements.labels.value = lines)) };
  find("#labels-of").replaceChildren("Label ", element("bdi", "", title));
  find("#labels-of-many").hidden = Boolean(only);
  find(".outcome", labelling).replaceChildren();
  labelling.showModal();
}

// Only what was changed is sent, so that a colleague's other changes stay.
onSubmit(labelling && find("form", labelling), "Saving…", async (given) => {
  const [author, now] = [given.get("author").trim(), labelsIn(given.get("labels"))];
  const gone = [...labelled.labels.keys()].filter((key) => !now.has(key)).map((key) => [key, null]);
  const changed = [...gone, ...[...now].filter(([key, value]) => value !== labelled.labels.get(key))];
  const byline = author === labelled.author ? {} : { author: author || null };
  if (changed.length || "author" in byline) {
    await startJob("labels", { ...labelled.selection, ...byline, seen: labelled.seen, labels: Object.fromEntries(changed) }).catch((error) => {
      if (!error.cause?.now) throw error;
      labelled.seen = error.cause.now;
      throw new Error(`${error.message} Save again to put yours in its place, or close to keep theirs.`);
    });
  }
  labelled.saved();
  labelling.close();
});

find("#close")?.addEventListener("click", () => labelling.close());
