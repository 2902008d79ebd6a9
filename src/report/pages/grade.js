
const byId = (id) => document.getElementById(id);

// Players are built when first opened, which keeps a page of a hundred submissions quick.
for (const player of document.querySelectorAll(".player")) {
  player.closest("details").addEventListener("toggle", () => mountPlayer(player, dataIn(player)), { once: true });
}

// The browser does the scrolling, so that Back returns to the place in the grid.
function openEntry(hash) {
  const details = byId(hash.slice(1));
  if (!details?.matches("details")) return;
  details.open = true;
  // The last entries can reach the top only if there is a screen's worth of page below them.
  document.body.style.minHeight = `${details.offsetTop + innerHeight}px`;
}
for (const link of document.querySelectorAll(".row a")) link.onclick = () => openEntry(link.hash);
addEventListener("hashchange", () => openEntry(location.hash));
openEntry(location.hash);
document.querySelector("details:only-of-type")?.setAttribute("open", "");

const panel = byId("held");
const { tests, boards, errors, rows } = dataIn(panel);
const cursor = document.createElementNS("http://www.w3.org/2000/svg", "path");
cursor.classList.add("cursor");

function describe(row, test) {
  const verdict = row.errorAt.get(test)?.[0] ?? (test < row.ran ? row.passed : "Not run");
  return `${row.line.firstElementChild.textContent} on ${tests[test]}: ${verdict}`;
}

// The panel stands right under its row: it covers nothing, and its buttons are the next tab stops.
function hold(row, test) {
  if (!(test in tests)) return;
  row.held = test;
  row.strip.appendChild(cursor).setAttribute("d", `M${test} 0h1v1h-1z`);
  const top = row.line.getBoundingClientRect().top;
  const isOpening = panel.hidden || panel.previousElementSibling !== row.line;
  if (isOpening) row.line.after(panel);
  panel.hidden = false;

  const [board, expected] = boards[test] ?? [];
  const failed = rows.filter((other) => other.errorAt.has(test)).length;
  byId("held-title").textContent = describe(row, test);
  byId("held-facts").textContent = board ? `Expected ${expected}. Failed by ${failed} of ${rows.length}.` : "Failed by none.";
  panel.querySelector(".input").hidden = !board;
  panel.querySelector(".input pre").textContent = board ?? "";
  panel.querySelector(".copy").textContent = COPY_LABEL;
  byId("held-error").hidden = !row.errorAt.has(test);
  byId("held-error").textContent = row.errorAt.get(test)?.[1] ?? "";
  for (const [id, target] of [["previous", previousFailure(row)], ["next", nextFailure(row)]]) {
    byId(id).onclick = () => hold(row, target);
    enable(byId(id), target !== undefined, row.strip);
  }

  if (!isOpening) return;
  // The panel may have left a place above this row, which must not jump for that.
  scrollBy(0, row.line.getBoundingClientRect().top - top);
  panel.scrollIntoView({ block: "nearest" });
  row.line.scrollIntoView({ block: "nearest" });
}
const previousFailure = (row) => row.failures.findLast((test) => test < row.held);
const nextFailure = (row) => row.failures.find((test) => test > row.held);

function release() {
  cursor.parentNode?.focus({ preventScroll: true });
  cursor.remove();
  panel.hidden = true;
}
byId("release").onclick = release;
addEventListener("keydown", (event) => event.key === "Escape" && release());

// A failure may be thinner than a pixel, so it claims the space around it.
function testUnder(row, event) {
  const { left, width } = row.strip.getBoundingClientRect();
  const place = ((event.clientX - left) / width) * tests.length;
  const reach = ((event.pointerType === "touch" ? 14 : 5) / width) * tests.length;
  const distance = (test) => Math.abs(test + 0.5 - place);
  const nearest = row.failures.reduce((best, test) => (distance(test) < distance(best) ? test : best), Infinity);
  return distance(nearest) <= reach ? nearest : Math.max(0, Math.min(tests.length - 1, Math.floor(place)));
}

document.querySelectorAll(".row").forEach((line, index) => {
  const errorAt = new Map(rows[index].failed.map(([test, error]) => [test, errors[error]]));
  const strip = line.querySelector("svg");
  const row = Object.assign(rows[index], { line, strip, errorAt, failures: [...errorAt.keys()], held: -1 });
  strip.onpointermove = (event) => (line.title = describe(row, testUnder(row, event)));
  strip.onpointerleave = () => (line.title = "");
  strip.onclick = (event) => hold(row, testUnder(row, event));
  // A key with nowhere to go opens the last test again, as it must after Esc.
  const go = (target) => () => hold(row, target() in tests ? target() : row.held);
  strip.onkeydown = keyHandler({
    ArrowLeft: go(() => row.held - 1),
    ArrowRight: go(() => row.held + 1),
    ArrowUp: go(() => previousFailure(row)),
    ArrowDown: go(() => nextFailure(row)),
    Home: go(() => 0),
    End: go(() => tests.length - 1),
  });
});
// The panel's buttons take the focus from the strip. Its message keeps the keys, to scroll.
panel.onkeydown = (event) => event.target.matches("pre") || cursor.parentNode.onkeydown(event);

// Opens the member of that name, or holds the test of that name in the first row that fails it.
const searchBox = byId("search").firstElementChild;
searchBox.oninput = () => searchBox.setCustomValidity("");
byId("search").onsubmit = (event) => {
  event.preventDefault();
  const fold = (name) => name.normalize().toLowerCase();
  const wanted = fold(searchBox.value.trim());
  // So that `3` finds `week#3` before `week#13`, the shortest name wins.
  const links = rows.map(({ line }) => line.firstElementChild);
  const names = [...tests, ...links.map((link) => link.textContent)];
  const found = [...names.keys()].filter((at) => fold(names[at]).includes(wanted));
  const [test] = found.sort((a, b) => names[a].length - names[b].length);
  if (test === undefined) {
    searchBox.setCustomValidity("No test or member has that name.");
    return searchBox.reportValidity();
  }
  if (test >= tests.length) return links[test - tests.length].click();
  const row = rows.find(({ errorAt }) => errorAt.has(test)) ?? rows[0];
  hold(row, test);
  row.strip.focus();
};
