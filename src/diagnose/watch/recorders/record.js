// Runs the program named by its argument, whose probes call `teenshark` to record its variables.
const fs = require("fs");

const MOST_LINES = 100000, MOST_BYTES = 6 << 20, MOST_ITEMS = 40, MOST_CALLS = 500;
/** For each open call, the last spelling of each variable. The first is for shared ones. */
const known = [new Map()];
let record = ">0\n";
let lines = 0;

/** @param {any} value @param {number} depth @returns {string} */
function spell(value, depth) {
  if (Number.isInteger(value)) return Math.abs(value) < 10000 ? String(value) : "_";
  if (typeof value === "string") return depth > 0 && /^\d\d?$/.test(value) ? value : "_";
  if (typeof value !== "object" || value === null || depth > 4) return "_";
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  if (isList || value instanceof Set) {
    const items = Array.from(isList ? value.slice(0, MOST_ITEMS) : value);
    return `[${items.map((item) => spell(item, depth + 1)).join(" ")}]`;
  }
  // Modules and streams are large, and hold no board.
  if (typeof value.on === "function") return "_";
  const entries = (value instanceof Map ? [...value] : Object.entries(value)).slice(0, MOST_ITEMS);
  if (entries.every(([key]) => /^\d+$/.test(key))) {
    return `{${entries.map(([key, item]) => `(${key})${spell(item, depth + 1)}`).join(" ")}}`;
  }
  if (entries.some(([, item]) => typeof item === "function")) return "_";
  return spell(entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, item]) => item), depth);
}

globalThis.teenshark = {
  /** @param {number} line */
  enter(line) {
    known.push(new Map());
    record += `>${line}\n`;
  },
  leave() {
    known.pop();
    record += "<\n";
  },
  /** @param {number} line */
  line(line) {
    record += `@${line}\n`;
    if (++lines > MOST_LINES || record.length > MOST_BYTES || known.length > MOST_CALLS) {
      record += "!\n";
      process.exit(0);
    }
    return true;
  },
  /** @param {...any} variables Names, and functions that read them, in turn. */
  see(...variables) {
    for (let at = 0; at < variables.length; at += 2) {
      const name = variables[at];
      const owner = known[name.startsWith("*") ? 0 : known.length - 1];
      try {
        const spelt = spell(variables[at + 1](), 0);
        if (owner.get(name) !== spelt) record += `${name}=${spelt}\n`;
        owner.set(name, spelt);
      } catch {
        // Its declaration has not run yet.
      }
    }
    return true;
  },
};

process.on("exit", () => fs.writeFileSync("teenshark.trace", record));
process.argv.splice(1, 1);
require("module").runMain();
