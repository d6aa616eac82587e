const WIDTH = 800;
const MARGIN = 24;
const GUTTER = 32;
const HEADING_HEIGHT = 46;
const ROW_HEIGHT = 22;
const BAR_HEIGHT = 14;
const VALUE_WIDTH = 48;
/** About the widest that a character of a label is, on average, in the usual system fonts. */
const CHAR_WIDTH = 7;

/** It paints its own ground, so it can be read on a page whose theme is not the system's. */
const STYLE = `
  svg { --ground: #fff; --edge: #d1d9e0; --ink: #1f2328; --faint: #59636e; --own: #0969da; --peer: #818b98 }
  @media (prefers-color-scheme: dark) {
    svg { --ground: #0d1117; --edge: #3d444d; --ink: #f0f6fc; --faint: #9198a1; --own: #4493f8; --peer: #656c76 }
  }
  text { font: 13px system-ui, sans-serif; fill: var(--ink) }
  .ground { fill: var(--ground); stroke: var(--edge) }
  .title { font-size: 15px; font-weight: 600 }
  .note { font-size: 12px; fill: var(--faint) }
  .own { fill: var(--own) }
  .peer { fill: var(--peer) }
`;

const escape = (text) => String(text).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
const textAt = (x, y, kind, text) => `<text x="${x}" y="${y}" class="${kind}">${escape(text)}</text>`;
const heightOf = ({ bars }) => HEADING_HEIGHT + bars.length * ROW_HEIGHT;

/** A bar that would dwarf all the others is drawn with a break in it, and the rest keep to scale. */
function fullLengthOf(bars) {
  const [longest, next = longest] = bars.map(({ value }) => value).toSorted((a, b) => b - a);
  return longest > 8 * next && bars.length > 2 ? 1.6 * next : longest;
}

function drawPanel({ title, note, bars }, left, top, width) {
  const axis = left + CHAR_WIDTH * Math.max(...bars.map(({ label }) => label.length)) + 18;
  const room = left + width - VALUE_WIDTH - axis;
  const fullLength = fullLengthOf(bars);
  const rows = bars.flatMap(({ label, value, isPeer }, index) => {
    const y = top + HEADING_HEIGHT + index * ROW_HEIGHT;
    const length = Math.max(1, Math.round(room * Math.min(1, value / fullLength)));
    const gap = `<path d="M${axis + length - 20} ${y - 1}h5l-6 ${BAR_HEIGHT + 2}h-5z" fill="var(--ground)"/>`;
    return [
      textAt(left, y + 12, 'label', label),
      `<rect x="${axis}" y="${y}" width="${length}" height="${BAR_HEIGHT}" rx="2" class="${isPeer ? 'peer' : 'own'}"/>`,
      ...(value > fullLength ? [gap] : []),
      textAt(axis + length + 6, y + 12, 'value', value.toLocaleString('en')),
    ];
  });
  return [textAt(left, top + 14, 'title', title), textAt(left, top + 32, 'note', note), ...rows];
}

/** `shelves` go from top to bottom, and the panels of each from left to right. A panel is `{ title, note, bars }`. */
export function drawChart({ title, shelves, footnote }) {
  const parts = [];
  let top = MARGIN;
  for (const panels of shelves) {
    const step = Math.floor((WIDTH - 2 * MARGIN + GUTTER) / panels.length);
    parts.push(...panels.flatMap((panel, index) => drawPanel(panel, MARGIN + index * step, top, step - GUTTER)));
    top += Math.max(...panels.map(heightOf)) + MARGIN;
  }
  const height = top + MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${escape(title)}</title>`,
    `<style>${STYLE}</style>`,
    `<rect x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="8" class="ground"/>`,
    ...parts,
    textAt(MARGIN, top + 4, 'note', footnote),
    '</svg>\n',
  ].join('\n');
}
