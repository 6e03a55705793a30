import type { Outcome } from './commands';

export interface Contender {
  readonly name: string;
  run(round: number): Promise<Outcome>;
}

/** Each round runs every contender once, starting one further along, so that drift favours none. */
export async function race(
  title: string,
  contenders: readonly Contender[],
  rounds: number,
  warmUp: boolean,
): Promise<void> {
  if (rounds === 0) return;
  const outcomes = new Map(contenders.map((contender) => [contender, [] as Outcome[]]));
  for (const contender of warmUp ? contenders : []) await contender.run(0);
  for (let round = 0; round < rounds; round++) {
    for (let i = 0; i < contenders.length; i++) {
      const contender = contenders[(round + i) % contenders.length]!;
      outcomes.get(contender)!.push(await contender.run(round));
    }
  }
  const first = median(outcomes.get(contenders[0]!)!);
  console.log(
    `\n| ${title}, runs: ${rounds} | Median s | Range s | Times the first | Peak MB |\n|---|---|---|---|---|`,
  );
  for (const [{ name }, runs] of outcomes) {
    const seconds = runs.map((outcome) => outcome.seconds);
    const peak = Math.max(...runs.map(({ peakMegabytes }) => peakMegabytes));
    const failure = runs.find((outcome) => outcome.failure)?.failure;
    const range = `${Math.min(...seconds).toFixed(2)} to ${Math.max(...seconds).toFixed(2)}`;
    const cells = [
      median(runs).toFixed(2),
      range,
      (median(runs) / first).toFixed(2),
      peak ? peak.toFixed(0) : '',
    ];
    console.log(`| ${name} | ${cells.join(' | ')} |${failure ? ` FAILED, ${failure}` : ''}`);
  }
}

function median(runs: readonly Outcome[]) {
  const sorted = runs.map(({ seconds }) => seconds).sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}
