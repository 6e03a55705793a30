import { posix } from 'node:path';
import type { BlindSpots } from '../../model/recorded-code';
import type { FileTrace, Gap, Observation, TaskTrace } from '../../model/trace';
import type { idleFinder } from '../idle';
import { partsOf } from '../questions';

/** Node and the tools that map stack traces read these beside a built script. */
const BESIDE_OUTPUT = /(^|\/)package\.json$|\.map$/;

/**
 * An end-to-end test runs a build, whose bytes differ after any edit. Where source maps lead back from those, the test
 * depends on the sources that it ran and on the inputs that cannot be placed, and not on the bytes.
 */
export function withoutBuildOutput(trace: TaskTrace): TaskTrace {
  const files = trace.files.map((entry) => withoutOutputs(entry, trace));
  const common = withoutOutputs(trace.common, trace);
  // A server may build as it starts, while the task is running. Each script was read as the server loaded it.
  const readsOf = (observations: readonly Observation[]) =>
    new Set(observations.flatMap(({ reads }) => reads));
  const [before, after] = [readsOf([trace.common, ...trace.files]), readsOf([common, ...files])];
  const disturbed = trace.disturbed.filter((path) => !before.has(path) || after.has(path));
  // The output of any build may have been minified, even if it has one source.
  const scripts = Object.entries(trace.scripts).map(([id, script]) => [
    id,
    script.output ? { ...script, bundled: true } : script,
  ]);
  return {
    ...trace,
    scripts: Object.fromEntries(scripts),
    common,
    disturbed,
    files,
  };
}

export function blindSpotsOf(
  trace: TaskTrace,
  entry: FileTrace,
  idleIn: ReturnType<typeof idleFinder>,
): BlindSpots {
  const observations = [trace.common, entry];
  const runs = observations.flatMap((observation) => observation.runs);
  const scripts = runs.flatMap(({ script }) => trace.scripts[script] ?? []);
  const built = new Set(scripts.flatMap(({ bundled, sources }) => (bundled ? sources : [])));
  const bundled = [...idleIn(runs, trace.scripts, 'idle')].filter(([path]) => built.has(path));
  return { bundled: new Map(bundled), unseen: observations.flatMap(({ unseen = [] }) => unseen) };
}

function withoutOutputs<Seen extends Observation>(observation: Seen, { scripts }: TaskTrace): Seen {
  const built = observation.runs.flatMap(({ script }) => scripts[script] ?? []);
  const outputsWith = (isMapped: boolean): Set<string> =>
    new Set(
      built.flatMap(({ output, mappings }) => (output && Boolean(mappings) === isMapped ? output : [])),
    );
  const [mapped, unmapped] = [outputsWith(true), outputsWith(false)];
  const isAmongOutputs = (path: string): boolean =>
    [...mapped].some((output) => `${output}/`.startsWith(`${path}/`));
  const follows = (key: string): boolean => {
    const [use, path] = partsOf(key) as [string, string];
    if (use === 'probe') return isAmongOutputs(path);
    return (
      use === 'read' &&
      (mapped.has(path) || (BESIDE_OUTPUT.test(path) && isAmongOutputs(posix.dirname(path))))
    );
  };

  const entries = Object.entries(observation.ignored ?? {});
  const dropped = new Set(entries.map(([key]) => key).filter(follows));
  // What the test wrote itself is not among its reads.
  const gaps = observation.reads
    .filter((path) => unmapped.has(path))
    .map((path): Gap => ({ kind: 'other', note: `runs ${path}, which has no source map` }));
  return {
    ...observation,
    reads: observation.reads.filter((path) => !dropped.has(`read ${path}`)),
    probes: observation.probes.filter((path) => !dropped.has(`probe ${path}`)),
    ignored: Object.fromEntries(entries.filter(([key]) => !dropped.has(key))),
    gaps: [...observation.gaps.filter((gap) => !isHarmless(gap)), ...gaps],
  };
}

/**
 * Any file that an addon may read is among those that cannot be placed. A host matters only once something connects to
 * it, and the programs only find a server in order to end it.
 */
function isHarmless({ kind, note }: Gap): boolean {
  return (
    kind === 'addon' ||
    note === 'looks up a host' ||
    /^starts (lsof|netstat|ps|pgrep|kill|taskkill)$/.test(note)
  );
}
