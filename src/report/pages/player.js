"use strict";

const dataIn = (parent) => JSON.parse(parent.querySelector("script").textContent);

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

// Does the action for a key, unless the key is part of one of the browser's shortcuts.
const keyHandler = (actions) => (event) => {
  if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  actions[event.key]();
};

// Draws one side, and returns the function that shows its frame at an index, with some cells ringed.
function mountSide(parent, { title, frames, source }, sides) {
  const side = element(parent, "section", "side");
  const heading = element(side, "header");
  const titles = element(heading, "div", "titles");
  element(titles, "b", "", title);
  // Every side's title lies unseen under it, so that the boards stay in line when one wraps.
  for (const other of sides) element(titles, "b", "spacer", other.title);
  const score = element(heading, "span", "score");
  const sea = element(side, "div", "sea");
  const squares = Array.from({ length: 16 }, () => element(sea, "div"));
  const captions = element(side, "div", "captions");
  const caption = element(captions, "p", "caption");
  caption.setAttribute("aria-live", "polite");
  // The longest captions lie unseen under the present one, so that the buttons below never move.
  const longestFirst = frames.map((frame) => frame.at(-1)).sort((a, b) => b.length - a.length);
  for (const text of longestFirst.slice(0, 12)) element(captions, "p", "spacer", text);
  element(side, "p", "source", source ?? "");

  // Tokens are kept between frames, so that they glide to their new cells.
  const tokens = new Map();
  function place({ key, look, label, cell, direction }, shift) {
    if (!tokens.has(key)) {
      tokens.set(key, element(sea, "div"));
      element(tokens.get(key), "i");
      element(tokens.get(key), "span", "", label);
    }
    const token = tokens.get(key);
    token.className = `token ${look}`;
    token.style.transform = `translate(${(cell % 4) * 100 + shift}%, ${Math.floor(cell / 4) * 100 + shift}%)`;
    token.firstChild.style.transform = `rotate(${45 - 45 * direction}deg)`;
    token.hidden = false;
  }

  return (index, differing) => {
    const [kind, cells, [shark, facing], points, tinted, eatenMover, text] = frames[index] ?? frames.at(-1);
    const pieces = [{ key: "shark", look: "shark", label: "S", cell: shark, direction: facing }];
    function addFish(packed, cell, look) {
      const label = packed >> 3;
      // A wrong rule can put the same fish in two cells.
      const twins = pieces.filter((piece) => piece.label === label).length;
      if (packed) pieces.push({ key: `${label}/${twins}`, look, label, cell, direction: packed & 7 });
    }
    addFish(eatenMover, tinted[0], "eaten");
    cells.forEach((packed, cell) => {
      if (cell !== tinted[0]) addFish(packed, cell, "fish");
      else if (packed !== eatenMover) addFish(packed, cell, "fish marked");
      squares[cell].className = tinted.includes(cell) ? kind : "";
      squares[cell].classList.toggle("differs", differing.includes(cell));
    });
    for (const token of tokens.values()) token.hidden = true;
    for (const piece of pieces) {
      // It can also put two pieces in one cell. They then stand apart, so that both are seen.
      const together = pieces.filter(({ cell }) => cell === piece.cell);
      place(piece, together.length > 1 ? (36 * together.indexOf(piece)) / (together.length - 1) - 18 : 0);
    }
    score.textContent = `score ${points}`;
    caption.textContent = text;
  };
}

// The tab's storage, or none where the browser forbids it.
function tabStorage() {
  try {
    return sessionStorage;
  } catch {
    return {};
  }
}

// Builds a player in `root`. It opens at the hunt's landmark, or after a reload, where it was left.
function mountPlayer(root, hunt) {
  const { sides, landmark, differing } = hunt;
  root.replaceChildren();
  const stage = element(root, "div", "sides");
  const drawers = sides.map((side) => mountSide(stage, side, sides));
  const frames = sides.map((side) => side.frames).sort((a, b) => b.length - a.length)[0];
  const last = frames.length - 1;
  const sharkSteps = frames.flatMap(([kind], at) => (kind === "swim" ? [] : [at]));

  let now = 0;
  const status = element(root, "p", "status");
  const controls = element(root, "div", "controls");
  const actions = { Home: () => show(0), End: () => show(last) };
  function addButton(key, label, title, target) {
    actions[key] = () => show(target());
    return Object.assign(element(controls, "button", "", label), { type: "button", title, onclick: actions[key] });
  }
  const backward = [
    addButton("ArrowUp", "« Shark", "The shark's previous step", () => sharkSteps.findLast((at) => at < now) ?? 0),
    addButton("ArrowLeft", "‹ Back", "Previous move", () => now - 1),
  ];
  const forward = [
    addButton("ArrowRight", "Next ›", "Next move", () => now + 1),
    addButton("ArrowDown", "Shark »", "The shark's next step", () => sharkSteps.find((at) => at > now) ?? last),
  ];
  if (landmark) actions.P = addButton("p", landmark.name, "Key: P", () => landmark.at).onclick;
  const slider = Object.assign(element(root, "input"), { type: "range", min: 0, max: last, ariaLabel: "Step" });
  slider.oninput = () => show(Number(slider.value));
  element(root, "p", "quiet keys", `Keys: ← → one move, ↑ ↓ the shark's steps, Home, End${landmark ? ", P" : ""}.`);
  root.onkeydown = (event) => {
    // Once the boards are out of sight, keys scroll.
    const { top, bottom } = stage.querySelector(".sea").getBoundingClientRect();
    if (bottom > 0 && top < innerHeight) keyHandler(actions)(event);
  };

  // A page that was written anew may hold another hunt, to which the old step does not apply.
  const fingerprint = [...JSON.stringify(hunt)].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) | 0, 0);
  const storageKey = `${location.pathname} ${root.id}`;
  function show(index) {
    now = Math.max(0, Math.min(last, index));
    const isLandmark = now === landmark?.at;
    for (const draw of drawers) draw(now, isLandmark ? differing : []);
    for (const button of backward) enable(button, now > 0, root);
    for (const button of forward) enable(button, now < last, root);
    slider.value = now;
    root.classList.toggle("parted", now >= landmark?.at);
    status.textContent = `Step ${now + 1} of ${last + 1}${isLandmark ? `: ${landmark.name.toLowerCase()}` : ""}`;
    tabStorage()[storageKey] = JSON.stringify([fingerprint, now]);
  }
  const [savedFingerprint, savedStep] = JSON.parse(tabStorage()[storageKey] ?? "[]");
  show(savedFingerprint === fingerprint ? savedStep : (landmark?.at ?? 0));
}

const COPY_LABEL = "Copy board";
for (const button of document.querySelectorAll(".copy")) {
  button.onblur = () => (button.textContent = COPY_LABEL);
  button.onclick = async () => {
    const board = button.previousElementSibling;
    getSelection().selectAllChildren(board);
    button.textContent = "Copied";
    try {
      await navigator.clipboard.writeText(`${board.textContent}\n`);
    } catch {
      button.textContent = "Press Ctrl+C";
    }
  };
}
