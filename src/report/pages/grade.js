
// Players are built when first opened, which keeps a page of a hundred submissions quick.
for (const details of document.querySelectorAll("details")) {
  const player = details.querySelector(".player");
  const mount = () => player.addEventListener("keydown", mountPlayer(player));
  if (player) details.addEventListener("toggle", mount, { once: true });
}

function openEntry(hash) {
  const details = document.getElementById(hash.slice(1));
  if (!details?.matches("details")) return;
  details.open = true;
  // The last entries can reach the top only if there is a screen's worth of page below them.
  document.body.style.minHeight = `${details.offsetTop + innerHeight}px`;
  details.scrollIntoView();
}
// A second click on one name changes no hash, so clicks are heard as well.
for (const link of document.querySelectorAll(".row a")) link.onclick = () => openEntry(link.hash);
addEventListener("hashchange", () => openEntry(location.hash));
openEntry(location.hash);
const onlyOne = document.querySelector("details:only-of-type");
if (onlyOne) onlyOne.open = true;

const byId = (id) => document.getElementById(id);
const { tests, boards, errors, rows } = JSON.parse(byId("grid").textContent);
const readout = byId("readout");
const advice = [...readout.childNodes];

// Returns the function that draws a frame round one test of a strip, or with no strip, removes it.
function makeCursor(className) {
  const cursor = document.createElementNS("http://www.w3.org/2000/svg", "path");
  cursor.classList.add("cursor", className);
  return (strip, test) => (strip ? strip.appendChild(cursor).setAttribute("d", `M${test} 0h1v1h-1z`) : cursor.remove());
}
const [markPointed, markHeld] = [makeCursor("pointed"), makeCursor("held")];

function release() {
  byId("held").hidden = true;
  markHeld(null);
}

document.querySelectorAll(".row").forEach((row, index) => {
  const strip = row.querySelector("svg");
  const errorAt = new Map(rows[index].failed.map(([test, error]) => [test, errors[error]]));
  const failures = [...errorAt.keys()];
  let held = -1;
  const previous = () => failures.findLast((test) => test < held);
  const next = () => failures.find((test) => test > held);

  function describe(test) {
    const verdict = errorAt.get(test)?.[0] ?? (test < rows[index].ran ? "Accepted" : "Not run");
    return `${row.firstElementChild.textContent} on ${tests[test]}: ${verdict}`;
  }

  // A failure may be thinner than a pixel, so it claims the space around it.
  function testUnder(event) {
    const { left, width } = strip.getBoundingClientRect();
    const place = ((event.clientX - left) / width) * tests.length;
    const reach = ((event.pointerType === "touch" ? 14 : 5) / width) * tests.length;
    const distance = (test) => Math.abs(test + 0.5 - place);
    const nearest = failures.reduce((best, test) => (distance(test) < distance(best) ? test : best), Infinity);
    return distance(nearest) <= reach ? nearest : Math.max(0, Math.min(tests.length - 1, Math.floor(place)));
  }

  function hold(test) {
    if (!(test in tests)) return;
    held = test;
    markHeld(strip, test);
    byId("held").hidden = false;
    byId("held-title").textContent = describe(test);
    byId("held-failure").hidden = !errorAt.has(test);
    byId("held-board").textContent = boards[test] ?? "";
    byId("held-error").textContent = errorAt.get(test)?.[1] ?? "";
    for (const [id, target] of [["previous", previous], ["next", next]]) {
      byId(id).onclick = () => hold(target());
      enable(byId(id), target() !== undefined, strip);
    }
    byId("release").onclick = () => {
      release();
      strip.focus({ preventScroll: true });
    };
  }

  strip.onpointermove = (event) => {
    const test = testUnder(event);
    markPointed(strip, test);
    readout.textContent = describe(test);
  };
  strip.onpointerleave = () => {
    markPointed(null);
    readout.replaceChildren(...advice);
  };
  strip.onclick = (event) => hold(testUnder(event));
  const keys = new Map([
    ["ArrowLeft", () => held - 1],
    ["ArrowRight", () => held + 1],
    ["ArrowUp", previous],
    ["ArrowDown", next],
    ["Home", () => 0],
    ["End", () => tests.length - 1],
  ]);
  strip.onkeydown = (event) => {
    if (!keys.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    hold(keys.get(event.key)());
  };
});
addEventListener("keydown", (event) => event.key === "Escape" && release());
