import type { Resolution } from '../../../model/resolution';

export function reasonFor(resolution: Exclude<Resolution, { kind: 'file' }>): string {
  switch (resolution.kind) {
    case 'builtin':
    case 'package':
      return 'external';
    case 'generated':
      return 'a generated file';
    case 'unresolved':
      return 'no such file';
  }
}
