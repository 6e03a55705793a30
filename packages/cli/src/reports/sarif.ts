import { ruleNames, rules } from '@nx-impact/core/coupling';
import type { Finding } from '@nx-impact/core/model';
import { version } from '../../../../package.json';
import { inertJson } from './inert';
import { notChecked, staleSentence, type Review } from './review';
import { annotationsOf } from './verification';

const DIFFERS = {
  id: 'differs',
  shortDescription: { text: 'A changed function behaves differently.' },
  help: { text: 'If that is meant, have a test say so.' },
};

export function sarifReport(review: Review): string {
  const { folder, verdict } = review;
  const locationOf = ({ file, line = 1 }: { file: string; line?: number }) => ({
    physicalLocation: {
      artifactLocation: { uri: (folder + file).split('/').map(encodeURIComponent).join('/') },
      region: { startLine: line },
    },
  });
  const resultOf = (finding: Finding) => ({
    ruleId: finding.rule,
    ruleIndex: ruleNames.indexOf(finding.rule),
    level: finding.severity,
    message: messageOf(finding.message),
    locations: [locationOf(finding)],
    relatedLocations: finding.evidence.map((step, id) => ({
      id,
      ...locationOf(step),
      message: messageOf(step.note),
    })),
    partialFingerprints: { 'nxImpact/v1': finding.id },
  });
  const descriptions = ruleNames.map((id) => ({
    id,
    shortDescription: { text: rules[id].summary },
    help: { text: rules[id].remedy },
  }));
  const differences = annotationsOf(review.verified).map((annotation) => ({
    ruleId: DIFFERS.id,
    ruleIndex: descriptions.length,
    level: 'warning',
    message: messageOf(annotation.lines.join('\n')),
    locations: [locationOf(annotation)],
    partialFingerprints: { 'nxImpact/v1': `differs ${annotation.id}` },
  }));
  const notes = [...verdict.staleExceptions.map(staleSentence), ...notChecked(review)];

  const run = {
    tool: {
      driver: { name: 'nx-impact', version, rules: [...descriptions, ...(review.verified ? [DIFFERS] : [])] },
    },
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: notes.map((note) => ({ level: 'note', message: messageOf(note) })),
      },
    ],
    results: [...verdict.findings.map(resultOf), ...differences],
  };
  return inertJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [run],
  });
}

/** In a message SARIF reads `[text](target)` as a link, and `{0}` as a placeholder. */
function messageOf(text: string) {
  return { text: text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}
