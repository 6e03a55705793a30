import type { Language, Unparsed } from '../../model/language';
import type { Snapshot } from '../../model/snapshot';
import type { Workspace } from '../../model/workspace';
import type { SourceFacts } from './facts';
import type { Grammar } from './grammar';
import type { ImportRules } from './import-rules';
import type { Syntax } from './syntax';

export type RulesFactory = (
  files: ReadonlyMap<string, SourceFacts>,
  snapshot: Snapshot,
  workspace: Workspace,
) => ImportRules;

interface Description extends Pick<
  Language,
  'name' | 'extensions' | 'inertImports' | 'isTest' | 'frames' | 'select' | 'readRecords'
> {
  grammar(): Promise<{ grammar: Grammar }>;
  rules(): Promise<{ createRules: RulesFactory }>;
  /** What `select` needs to know of a file. It is kept with the facts, as `behaviour`. */
  behaviour?(): Promise<{ behaviourOf(root: Syntax): object | Unparsed }>;
}

/** A language that the shared extractor and linker serve. */
export function treeSitterLanguage({ grammar, rules, behaviour, ...language }: Description): Language {
  const parsed = async (text: string) => {
    const loaded = (await grammar()).grammar;
    return [loaded, await (await import('./parse')).parse(loaded, text)] as const;
  };
  return {
    ...language,
    async extract(_extension, text) {
      const [loaded, tree] = await parsed(text);
      if (tree.error) return tree.error;
      const found = (await behaviour?.())?.behaviourOf(tree.root);
      if (found && 'unparsed' in found) return found;
      return { ...(await import('./extract')).extractFacts(loaded, tree), behaviour: found };
    },
    async link(snapshot, workspace) {
      const { files, unparsed } = await (await import('./load')).loadSources(snapshot, language.extensions);
      const importRules = (await rules()).createRules(files, snapshot, workspace);
      return { ...(await import('./link')).linkFiles(language.name, files, importRules), unparsed };
    },
    async breakages(_file, text) {
      return (await import('./breakages')).breakagesOf(...(await parsed(text)), text);
    },
    async outline(file, text) {
      const items = (await import('./outline')).outlineItems(...(await parsed(text)));
      return { file, language: language.name, items };
    },
  };
}
