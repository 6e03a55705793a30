import { scratchFolder } from '@nx-impact/testing/repository';
import { chartOf } from './chart';
import { reportOf, rowsOf } from './report';
import { Results } from './results';

const times = (cpu: number) => ({ wall: cpu / 2, cpu, passed: true });
const commits = ['a', 'docs', 'b', 'unfinished'].map((id) => ({ id, subject: id, runsTests: id !== 'docs' }));
const results = new Results(scratchFolder());
results.save('nx', { head: '', steps: { a: times(20), docs: null, b: times(80), unfinished: times(9) } });
results.save('affected', { head: '', steps: { a: times(18), docs: null, b: times(22) } });
results.save('run', { head: '', steps: { a: times(10), docs: null, b: times(20) } });
results.save('cold', { head: '', steps: { a: times(30), docs: null, b: times(88) } });
const rows = rowsOf({ target: 'test', start: '', preparations: [], commits }, results);

test('the ratios are of the commits that every lane has timed', () => {
  const report = reportOf(rows, [times(100), times(115)]);
  expect(report).toContain('over 2 commits');
  expect(report).toContain('| `nx affected`, all commits | 0.40 | 0.40 |');
  expect(report).toContain('| `nx affected` with no cache, the worst commit | 1.50 | 1.50 |');
  expect(report).toContain('| `nx-impact run`, all commits | 0.30 | 0.30 |');
  expect(report).toContain('| A full run that records | 1.15 | 1.15 |');
});

test('the chart has a segment for each commit, to scale, and keeps a name as text', () => {
  const chart = chartOf(rows, '<a&b>', 'cpu');
  const widths = Array.from(chart.matchAll(/<rect x=.*? width="([\d.]+)"/g), ([, width]) => Number(width));
  expect(widths.map((width) => Math.round((20 * width) / widths[0]))).toEqual([20, 80, 18, 22, 10, 20]);
  expect(chart).toContain('2 commits of &lt;a&amp;b>');
});
