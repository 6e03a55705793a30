import { createHash } from 'node:crypto';
import type { Finding, GateException, GateOptions, RuleName, Severity, Verdict } from '../model/gate';
import { alignRevisions, fromNothing, type Change, type Revisions } from './change';
import { covers } from './exceptions';
import { impactOf } from './impact';
import { ruleNames, rules } from './rules/registry';
import type { Violation } from './rules/rule';

/** Applies the rules and the exceptions to two graphs. */
export function judge(revisions: Revisions, options: GateOptions): Verdict {
  const change = alignRevisions(revisions);
  const violations = violationsOf(change, options);

  const findings: Finding[] = [];
  const excepted: Verdict['excepted'][number][] = [];
  for (const violation of violations) {
    const exception = options.exceptions.find((exception) => covers(exception, violation));
    if (exception) excepted.push({ ...findingOf(violation), reason: exception.reason });
    else findings.push(findingOf(violation));
  }
  findings.sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));

  return {
    passed: findings.every(({ severity }) => severity !== 'error'),
    findings,
    excepted,
    staleExceptions: staleExceptions(change, options, violations),
    impact: impactOf(change),
    unchecked: uncheckedIn(revisions, change),
  };
}

function violationsOf(change: Change, options: GateOptions) {
  const check = <Name extends RuleName>(name: Name) => rules[name].check(change, options.rules[name]);
  return ruleNames.flatMap((name) => {
    const { severity } = options.rules[name];
    return severity === 'off' ? [] : check(name).map((violation) => ({ ...violation, severity }));
  });
}

function findingOf({ found, identity, severity }: Violation & { readonly severity: Severity }): Finding {
  const digest = createHash('sha256').update(JSON.stringify([found.rule, ...identity]));
  return { id: digest.digest('hex').slice(0, 16), severity, ...found };
}

/** An exception outlives the change that needed it, so it is stale only once its debt is gone. */
function staleExceptions(
  change: Change,
  options: GateOptions,
  violations: readonly Violation[],
): GateException[] {
  const unusedBy = (found: readonly Violation[]) => (exception: GateException) =>
    !found.some((violation) => covers(exception, violation));
  const unused = options.exceptions.filter(unusedBy(violations));
  return unused.length === 0 ? [] : unused.filter(unusedBy(violationsOf(fromNothing(change), options)));
}

function uncheckedIn({ base, head, changedFiles }: Revisions, { after }: Change): Verdict['unchecked'] {
  const unparsed = new Map([...base.unparsed, ...head.unparsed].map((entry) => [entry.file, entry]));
  const unresolved = after.graph.unresolved.filter(({ reason }) => reason !== 'external');
  return {
    unparsedFiles: [...unparsed.values()].filter(({ file }) => changedFiles.has(file)),
    unresolvedReferences: unresolved.filter(({ file }) => changedFiles.has(file)).length,
  };
}
