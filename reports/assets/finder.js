// Search the query's text. A browser's own search misses words that a highlight or a line break parts.

function connectFinder(form, root, text) {
  const [input, , output] = form.elements;
  let [places, next] = [[], 0];
  input.oninput = () => {
    const words = input.value.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
    [places, next] = [words ? [...text.matchAll(new RegExp(words, "giu"))] : [], 0];
    output.value = words && counted(places.length, "place");
    highlight("found", null);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!places.length) return;
    const { index, 0: found } = places[next];
    const range = rangeIn([root], index, index + found.length);
    output.value = `${thousands(next + 1)} of ${thousands(places.length)}`;
    next = (next + 1) % places.length;
    highlight("found", range);
    range.startContainer.parentElement.scrollIntoView({ block: "center" });
    scrollBy(0, range.getBoundingClientRect().top - innerHeight / 3);
  };
}
