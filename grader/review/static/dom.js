// Builds the page from nodes and strings. Nothing is ever parsed as HTML.

export const $ = (id) => document.getElementById(id);

/** An element. Keys with a hyphen are attributes, and the others are properties. */
export function el(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-")) node.setAttribute(key, value);
    else node[key] = value;
  }
  fill(node, ...children);
  return node;
}

/** Replaces a node's children, leaving out those that are false, empty or absent. */
export function fill(node, ...children) {
  const focused = [...node.querySelectorAll("button")].indexOf(document.activeElement);
  node.replaceChildren(...children.flat().filter(Boolean));
  node.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
}

/** Shows a node with this text, or hides it if there is none. */
export function say(node, text) {
  node.textContent = text;
  node.hidden = !text;
}

export const counted = (count, noun) => `${count} ${noun}${Number(count) === 1 ? "" : "s"}`;

const KEYWORDS =
  "and as assert break class continue def del elif else except False finally for from global if " +
  "import in is lambda None nonlocal not or pass raise return True try while with yield";
const TOKEN = new RegExp(
  [
    /(?<comment>#.*)/.source,
    /(?<string>"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/.source,
    `\\b(?<keyword>${KEYWORDS.replaceAll(" ", "|")})\\b`,
  ].join("|"),
  "g",
);

/** Python source as strings and coloured spans. */
export function highlighted(source) {
  const pieces = [];
  let end = 0;
  for (const match of source.matchAll(TOKEN)) {
    const className = Object.keys(match.groups).find((kind) => match.groups[kind]);
    pieces.push(source.slice(end, match.index), el("span", { className }, match[0]));
    end = match.index + match[0].length;
  }
  return [...pieces, source.slice(end)];
}
