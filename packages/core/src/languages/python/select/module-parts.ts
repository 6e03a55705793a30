import { posix } from 'node:path';
import { ownerOf } from '../../tree-sitter/facts';
import { blobsOf, foldersAbove } from '../../tree-sitter/select/manifests';
import { keyOf, type Part, REFLECTION, widest } from '../../tree-sitter/select/program';
import { append } from '../../tree-sitter/symbol-table';
import { type ModulePath, modulePathOf } from '../source-roots';
import { ANY_MODULE } from './code';
import type { Context } from './context';
import { dependenciesOf, keysOf } from './dependencies';
import { isAutomatic } from './session';
import { loadsOfImports } from './sure-loads';

type Parts = Record<'load' | 'module' | 'extensions', (module: ModulePath) => Part>;

const loaded = (module: ModulePath) => `<loaded ${module}>`;

export function moduleParts(context: Context): Parts {
  const { snapshot, behaviourOf, roots, names, registration, session } = context;
  const children = new Map<ModulePath, ModulePath[]>();
  const native = new Map<string, string[]>();
  for (const file of [...snapshot.files.keys()].sort()) {
    if (file.endsWith('.py'))
      for (const folder of foldersAbove(file)) append(children, folder, modulePathOf(file));
    if (/\.(pyx|pxd|pyd|so|c|cc|cpp|h|hpp|rs)$/.test(file)) append(native, posix.dirname(file), file);
  }

  return {
    /** What runs when the module is imported. */
    load(module) {
      const file = roots.fileOf(module);
      const packages = foldersAbove(module).filter(
        (folder) => folder !== '.' && snapshot.files.has(`${folder}/__init__.py`),
      );
      const around = [
        ...packages.map((folder) => keyOf('load', folder)),
        keyOf('manifests', posix.dirname(file ?? module)),
      ];
      const common = { kind: 'loads', note: `loads ${file ?? module}`, files: file ? [file] : [] } as const;
      if (!file) return { ...common, fingerprint: '', uses: around };
      const behaviour = behaviourOf(file);
      if (!behaviour) {
        const fingerprint = blobsOf(snapshot, [file]);
        const note = `${common.note} (not analysed)`;
        return {
          ...common,
          kind: 'widened',
          note,
          fingerprint,
          uses: around,
          reach: 'anything',
          mentions: [REFLECTION],
        };
      }

      const own = dependenciesOf(file, behaviour.load, names, roots);
      const requests = session.requestsOf(file, behaviour.load);
      const registered = behaviour.units.filter(
        (unit) => registration.isRegistered(file, unit) || isAutomatic(unit),
      );
      // A fixture in a class runs only with that class. Any other decorator of a method may keep the class too.
      const eager = registered
        .filter((unit) => !(isAutomatic(unit) && ownerOf(unit.name)))
        .flatMap(({ name }) => [name, ownerOf(name)].filter(Boolean));
      const classes = behaviour.units.filter(({ bases }) => bases.length > 0);
      return {
        ...common,
        ...own,
        fingerprint: behaviour.load.fingerprint,
        uses: [...around, ...own.uses, ...eager.map((name) => keyOf('unit', file, name))],
        guarded: [
          ...own.guarded,
          { key: keyOf('module', module), by: [ANY_MODULE] },
          ...classes.map(({ name }) => ({ key: keyOf('unit', file, name), by: ['__subclasses__'] })),
        ],
        mentions: [...own.mentions, ...(requests.mentions ?? []), loaded(module)],
        reach: widest([own.reach, requests.reach]),
        compiles: (path) => path === file,
        surelyLoads: [
          ...packages.map((folder) => keyOf('load', folder)),
          ...loadsOfImports(context, file, behaviour.sureImports),
        ],
      };
    },

    /** The module as a value, through which code can reach anything that it holds. */
    module(module) {
      const file = roots.fileOf(module);
      const held = file ? names.boundIn(file).flatMap((name) => names.resolve(file, name)) : [];
      const inner = (children.get(module) ?? []).filter((child) => child !== module);
      return {
        kind: 'uses',
        note: `may use anything in ${file ?? module}`,
        files: file ? [file] : [],
        fingerprint: '',
        uses: [keyOf('load', module), ...new Set(held.flatMap(keysOf))],
        guarded: inner.map((child) => ({ key: keyOf('module', child), by: [loaded(child)] })),
      };
    },

    /** The sources of compiled modules, which may provide a name that no Python file declares. */
    extensions(module) {
      const files = [module, posix.dirname(module)].flatMap((folder) => native.get(folder) ?? []);
      const note = `uses a name that ${module} does not declare`;
      return { kind: 'uses', note, files, fingerprint: blobsOf(snapshot, files), uses: [] };
    },
  };
}
