// Draws one bar for each way to run the tests, with a segment for each commit.
import { type Clock, type Row, totalOf, type WarmLane } from './report';
import { LANE_NAMES } from './results';

const WIDTH = 760;
const MARGIN = 16;
const TOP = 62;
const BAR = { left: 212, width: 420, height: 26, pitch: 38 };
const COLOURS: readonly (readonly [WarmLane, string])[] = [
  ['nx', '#8c959f'],
  ['affected', '#0969da'],
  ['run', '#1a7f37'],
];

export function chartOf(rows: readonly Row[], name: string, clock: Clock): string {
  const scale = BAR.width / Math.max(...COLOURS.map(([lane]) => totalOf(rows, lane, clock)));
  const bars = COLOURS.flatMap(([lane, colour], index) => {
    const y = TOP + index * BAR.pitch;
    const endOf = (count: number) => BAR.left + totalOf(rows.slice(0, count), lane, clock) * scale;
    const segments = rows.map((_, at) => {
      const [x, width] = [endOf(at), endOf(at + 1) - endOf(at)].map((value) => value.toFixed(1));
      return `<rect x="${x}" y="${y}" width="${width}" height="${BAR.height}" fill="${colour}" stroke="#fff"/>`;
    });
    const total = totalOf(rows, lane, clock);
    const share = lane === 'nx' ? '' : ` (${Math.round((100 * total) / totalOf(rows, 'nx', clock))}%)`;
    const figure = `${Math.round(total)} s${share}`;
    return [
      text(MARGIN, y + 18, LANE_NAMES[lane]),
      ...segments,
      text(endOf(rows.length) + 8, y + 18, figure),
    ];
  });

  const height = TOP + COLOURS.length * BAR.pitch + 4;
  const title = `${clock === 'cpu' ? 'CPU' : 'Wall'} time to test ${rows.length} commits of ${name}`;
  const note = "Whole commands, each with its parent's caches. One segment is one commit.";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="14" fill="#1f2328">`,
    `<rect width="${WIDTH}" height="${height}" rx="6" fill="#fff"/>`,
    text(MARGIN, 26, title, ' font-weight="bold" font-size="16"'),
    text(MARGIN, 46, note, ' fill="#59636e" font-size="12"'),
    ...bars,
    '</svg>\n',
  ].join('\n');
}

function text(x: number, y: number, content: string, style = ''): string {
  const escaped = content.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<text x="${x.toFixed(0)}" y="${y}"${style}>${escaped}</text>`;
}
