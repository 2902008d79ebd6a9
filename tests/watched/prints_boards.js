// No recorder watches JavaScript, so this one prints its board after every round.
const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const DOWN = [-1, -1, 0, 1, 1, 1, 0, -1], ACROSS = [0, -1, -1, -1, 0, 1, 1, 1];
const ahead = (cell, way, far) => {
  const row = (cell >> 2) + DOWN[way] * far, column = (cell & 3) + ACROSS[way] * far;
  return row >= 0 && row < 4 && column >= 0 && column < 4 ? row * 4 + column : -1;
};
const show = (sea) => [0, 4, 8, 12].forEach((at) => console.error(sea.slice(at, at + 4).map((fish) => fish || ".").join(" ")));

function hunt([...sea], [...ways], shark) {
  const prey = sea[shark];
  sea[shark] = 0;
  show(sea);
  for (let fish = 1; fish <= 16; fish++) {
    const from = sea.indexOf(fish);
    if (from < 0) continue;
    while ([-1, shark].includes(ahead(from, ways[fish], 1))) ways[fish] = (ways[fish] + 1) % 8;
    const to = ahead(from, ways[fish], 1);
    [sea[from], sea[to]] = [sea[to], fish];
  }
  show(sea);
  const targets = [1, 2, 3].map((far) => ahead(shark, ways[prey], far)).filter((cell) => sea[cell]);
  return prey + Math.max(0, ...targets.map((cell) => hunt(sea, ways, cell)));
}

const ways = [];
const sea = words.filter((_, at) => at % 2 === 0);
sea.forEach((fish, cell) => (ways[fish] = words[2 * cell + 1] - 1));
console.log(hunt(sea, ways, 0));
