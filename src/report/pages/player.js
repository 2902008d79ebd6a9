"use strict";

function element(parent, tag, className, text) {
  const made = parent.appendChild(document.createElement(tag));
  if (className) made.className = className;
  if (text !== undefined) made.textContent = text;
  return made;
}

// A disabled button hears no keys, so it hands the focus on to `heir`.
function enable(button, enabled, heir) {
  if (!enabled && button === document.activeElement) heir.focus({ preventScroll: true });
  button.disabled = !enabled;
}

// Draws one hunt, and returns the function that shows its frame at an index, with some cells ringed.
function mountSea(parent, trace, title) {
  const side = element(parent, "section", "side");
  const heading = element(side, "header");
  element(heading, "b", "", `${title}: ${trace.answer}`);
  const score = element(heading, "span", "score");
  const sea = element(side, "div", "sea");
  const squares = Array.from({ length: 16 }, () => element(sea, "div"));
  const captions = element(side, "div", "captions");
  const caption = element(captions, "p", "caption");
  caption.setAttribute("aria-live", "polite");
  // The longest captions lie unseen under the present one, so that the buttons below never move.
  const longestFirst = trace.frames.map((frame) => frame.at(-1)).sort((a, b) => b.length - a.length);
  for (const text of longestFirst.slice(0, 12)) element(captions, "p", "spacer", text);
  if (trace.source) element(side, "p", "source", trace.source);

  // Tokens are kept between frames, so that they glide to their new cells.
  const tokens = new Map();
  function place(key, className, label, cell, direction) {
    if (!tokens.has(key)) {
      const made = element(sea, "div");
      element(made, "i");
      element(made, "span", "", label);
      tokens.set(key, made);
    }
    const token = tokens.get(key);
    token.className = `token ${className}`;
    token.style.transform = `translate(${(cell % 4) * 100}%, ${Math.floor(cell / 4) * 100}%)`;
    token.firstChild.style.transform = `rotate(${45 - 45 * direction}deg)`;
    token.hidden = false;
  }

  return (index, differing) => {
    const [kind, cells, shark, facing, points, marked, others, text] =
      trace.frames[Math.min(index, trace.frames.length - 1)];
    tokens.forEach((token) => (token.hidden = true));
    place("shark", "shark", "S", shark, facing);
    cells.forEach((packed, cell) => {
      const fish = packed >> 3;
      // A wrong rule can put the same fish in two cells.
      const twins = cells.slice(0, cell).filter((other) => other >> 3 === fish).length;
      if (fish) place(`${fish}/${twins}`, cell === marked ? "fish marked" : "fish", fish, cell, packed & 7);
      squares[cell].className = cell === marked || others.includes(cell) ? kind : "";
      squares[cell].classList.toggle("differs", differing.includes(cell));
    });
    score.textContent = `score ${points}`;
    caption.textContent = text;
  };
}

// Builds a player from the data inside it, and returns its handler for keys.
function mountPlayer(root) {
  const { traces, parting, differing } = JSON.parse(root.querySelector("script").textContent);
  const sides = element(root, "div", "sides");
  const titles = traces.length > 1 ? ["Right rule", "Wrong rule"] : ["Answer"];
  const seas = traces.map((trace, at) => mountSea(sides, trace, titles[at]));
  const frames = traces.map((trace) => trace.frames).sort((a, b) => b.length - a.length)[0];
  const last = frames.length - 1;
  const stops = frames.flatMap(([kind], at) => (kind === "swim" ? [] : [at]));

  let now = 0;
  const status = element(root, "p", "status");
  const controls = element(root, "div", "controls");
  const moves = [
    ["ArrowUp", "« Shark", "The shark's previous step", () => stops.findLast((at) => at < now) ?? 0],
    ["ArrowLeft", "‹ Back", "Previous move", () => now - 1],
    ["ArrowRight", "Next ›", "Next move", () => now + 1],
    ["ArrowDown", "Shark »", "The shark's next step", () => stops.find((at) => at > now) ?? last],
  ];
  if (parting !== null) moves.push(["p", "Where they part", "The first difference", () => parting]);
  const buttons = moves.map(([, label, title, target]) => {
    const button = Object.assign(element(controls, "button", "", label), { type: "button", title });
    button.onclick = () => show(target());
    return button;
  });
  const slider = Object.assign(element(root, "input"), { type: "range", min: 0, max: last });
  slider.setAttribute("aria-label", "Step");
  slider.oninput = () => show(Number(slider.value));
  element(root, "p", "quiet keys", `Keys: ← → one move, ↑ ↓ the shark's steps, Home, End${parting === null ? "" : ", P"}.`);

  function show(index) {
    now = Math.max(0, Math.min(last, index));
    seas.forEach((draw) => draw(now, now === parting ? differing : []));
    buttons.slice(0, 2).forEach((button) => enable(button, now > 0, root));
    buttons.slice(2, 4).forEach((button) => enable(button, now < last, root));
    slider.value = now;
    root.classList.toggle("parted", parting !== null && now >= parting);
    status.textContent = `Step ${now + 1} of ${last + 1}${now === parting ? ": they part here" : ""}`;
  }
  show(parting ?? 0);

  const keys = new Map([...moves.map((move) => [move[0], move[3]]), ["Home", () => 0], ["End", () => last]]);
  return (event) => {
    const target = keys.get(event.key === "P" ? "p" : event.key);
    if (!target || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    show(target());
  };
}

for (const button of document.querySelectorAll(".copy")) {
  const label = button.textContent;
  let timer;
  button.onclick = async () => {
    const board = button.previousElementSibling;
    getSelection().selectAllChildren(board);
    try {
      await navigator.clipboard.writeText(`${board.textContent}\n`);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Press Ctrl+C";
    }
    clearTimeout(timer);
    timer = setTimeout(() => (button.textContent = label), 2000);
  };
}
