import type { Edge } from '../../../model/graph';
import type { Resolution } from '../../../model/resolution';
import type { Request } from '../facts/model';

/** An import that is used only for types is taken as erased, because doubt must not make a cycle. */
export function loadsOf(file: string, { loads }: Request): NonNullable<Edge['loads']> {
  switch (loads) {
    case 'always':
      return 'eagerly';
    case 'unless-dropped':
    case 'if-kept':
    case 'if-metadata':
      return /\.[cm]?jsx?$/.test(file) ? 'eagerly' : 'never';
    case 'lazily':
    case 'never':
      return loads;
  }
}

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
