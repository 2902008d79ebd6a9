
const player = document.querySelector(".player");
const firstHunt = dataIn(player);
const heading = document.querySelector("h1");
const firstHeading = heading.textContent;

// By the hash of its link, the function that makes the hunt through a branch.
const branchHunts = new Map();

function listBranch(list, title, branch, framesBefore) {
  const item = element(list, "li");
  const link = element(item, "a", "", branch.label);
  link.href = `#branch-${branchHunts.size + 1}`;
  if (branch.note) element(item, "b", branch.note === "best" ? "AC" : "WA", ` ${branch.note}`);
  const framesSoFar = [...framesBefore, ...branch.frames];
  branchHunts.set(link.hash, () => {
    const frames = [...framesSoFar];
    for (let last = branch; last.next.length > 0; frames.push(...last.frames)) {
      last = last.next.reduce((best, next) => (next.best > best.best ? next : best));
    }
    const at = framesSoFar.findLastIndex(([kind]) => kind === "bite");
    return { sides: [{ title, frames }], landmark: { at, name: "The chosen bite" }, differing: [] };
  });
  // The hash changes first, so that Back returns to this place in the tree.
  link.onclick = (event) => {
    event.preventDefault();
    location.hash = link.hash;
    scrollTo(0, 0);
    player.focus();
  };
  const sublist = element(item, "ul");
  for (const next of branch.next) listBranch(sublist, title, next, framesSoFar);
}

const branches = document.querySelector(".branches");
for (const { title, root } of branches ? dataIn(branches) : []) {
  element(branches, "h3", "", title);
  listBranch(element(branches, "ul"), title, root, []);
}

function openHunt() {
  const hunt = branchHunts.get(location.hash)?.();
  heading.textContent = hunt ? "The hunt through one branch" : firstHeading;
  for (const remark of document.querySelectorAll(".remark")) remark.hidden = Boolean(hunt);
  mountPlayer(player, hunt ?? firstHunt);
}
addEventListener("hashchange", openHunt);
openHunt();

// A player that is not what the page opens with leaves the keys that scroll alone.
if (document.querySelectorAll(".step, .message").length === 0) player.focus({ preventScroll: true });
document.addEventListener("keydown", (event) => {
  const scrolls = ["ArrowUp", "ArrowDown", "Home", "End"].includes(event.key);
  if (!scrolls && !player.contains(event.target)) player.onkeydown(event);
});
