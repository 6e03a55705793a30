import type { Resolver } from '../../../model/resolution';
import { isStylesheet } from '../extensions';
import type { PathMention } from '../facts/model';
import { type Named, NamedFiles } from './named-files';

const NOTHING: Named = {
  read: [],
  modules: [],
  configs: [],
  readsCode: false,
  vast: false,
  pointsAt: [],
  built: [],
};

/** Follows only the paths that a compiler may resolve, as it does a glob of imports or a component's template. */
export class CompiledInFiles extends NamedFiles {
  override named(file: string, mention: PathMention, resolver?: Resolver): Named {
    const { kind, glob } = mention;
    const isOfComponent =
      kind === 'text' && !glob.includes('*') && (/\.(html|svg)$/.test(glob) || isStylesheet(glob));
    return kind === 'imports' || kind === 'snapshot' || isOfComponent
      ? super.named(file, mention, resolver)
      : NOTHING;
  }
}
