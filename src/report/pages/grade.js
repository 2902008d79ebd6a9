
// Players are built when first opened, which keeps a page of a hundred submissions quick.
for (const details of document.querySelectorAll("details")) {
  const player = details.querySelector(".player");
  const mount = () => player.addEventListener("keydown", mountPlayer(player));
  if (player) details.addEventListener("toggle", mount, { once: true });
}

function openLinked() {
  const details = document.getElementById(location.hash.slice(1));
  if (details) details.open = true;
}
addEventListener("hashchange", openLinked);
openLinked();
const onlyOne = document.querySelector("details:only-of-type");
if (onlyOne) onlyOne.open = true;

const { tests, rows } = JSON.parse(document.getElementById("grid").textContent);
const cursor = document.createElementNS("http://www.w3.org/2000/svg", "path");
cursor.classList.add("cursor");

document.querySelectorAll(".row").forEach((row, index) => {
  const strip = row.querySelector("svg");
  const { ran, failed } = rows[index];
  let at = 0;
  function point(test) {
    at = Math.max(0, Math.min(tests.length - 1, test));
    strip.appendChild(cursor).setAttribute("d", `M${at} 0h1v1h-1z`);
    const verdict = failed[at] ?? (at < ran ? "AC" : "not run");
    document.getElementById("readout").textContent = `${row.firstElementChild.textContent} on ${tests[at]}: ${verdict}`;
  }
  strip.onpointermove = strip.onpointerdown = (event) => {
    const { left, width } = strip.getBoundingClientRect();
    point(Math.floor(((event.clientX - left) / width) * tests.length));
  };
  strip.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) point(at + step);
  };
});
