import { type Commit, type History, type Lane, LANE_NAMES, LANES, type Results, type Times } from './results';

export type Clock = 'wall' | 'cpu';
export type WarmLane = Exclude<Lane, 'cold'>;

/** A commit that every lane with a cache has timed. */
export interface Row {
  readonly commit: Commit;
  readonly times: Readonly<Record<WarmLane, Times>> & { readonly cold?: Times | null };
}

export function rowsOf({ commits }: History, results: Results): Row[] {
  const steps = LANES.map((lane) => [lane, results.progress(lane)?.steps ?? {}] as const);
  return commits.flatMap((commit) => {
    const times = steps.map(([lane, all]) => [lane, all[commit.id]]);
    return times.every(([lane, each]) => each || lane === 'cold')
      ? { commit, times: Object.fromEntries(times) }
      : [];
  });
}

export function totalOf(rows: readonly Row[], lane: WarmLane, clock: Clock): number {
  return rows.reduce((sum, { times }) => sum + times[lane][clock], 0);
}

/** `full` are the first runs of every test: by Nx alone, and with recording. */
export function reportOf(rows: readonly Row[], [plain, recorded]: readonly (Times | undefined)[]): string {
  const cell = (times: Times | null | undefined) =>
    times ? `${times.wall.toFixed(0)} / ${times.cpu.toFixed(0)}${times.passed ? '' : ', failed'}` : '';
  const seconds = rows.map(({ commit, times }) => [commit.id, ...LANES.map((lane) => cell(times[lane]))]);

  const ratio = (title: string, of: (clock: Clock) => number) => [
    title,
    of('wall').toFixed(2),
    of('cpu').toFixed(2),
  ];
  const overall = (lane: WarmLane) => (clock: Clock) =>
    totalOf(rows, lane, clock) / totalOf(rows, 'nx', clock);
  const worst = (lane: Lane) => (clock: Clock) =>
    Math.max(...rows.map(({ times }) => (times[lane]?.[clock] ?? 0) / times.nx[clock]));
  const ratios = [
    ratio('`nx affected`, all commits', overall('affected')),
    ratio('`nx affected`, the worst commit', worst('affected')),
    ratio('`nx affected` with no cache, the worst commit', worst('cold')),
    ratio('`nx-impact run`, all commits', overall('run')),
    ...(plain && recorded
      ? [ratio('A full run that records', (clock) => recorded[clock] / plain[clock])]
      : []),
  ];
  return [
    table(['Seconds of wall time / CPU', ...LANES.map((lane) => LANE_NAMES[lane])], seconds),
    table([`Against Nx alone, over ${rows.length} commits`, 'Wall time', 'CPU'], ratios),
  ].join('\n\n');
}

function table(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  return [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
