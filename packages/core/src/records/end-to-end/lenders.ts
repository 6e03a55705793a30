// Nx draws an edge only for an import in code. An app also takes stylesheets, images and fonts from other projects
// through its pages, its styles and its build's settings, in as many notations as there are tools. What those share is
// a path, an alias or a package's name, so the text is searched for these.
import { posix } from 'node:path';
import { fixedPartOf } from '../../generated/tasks';
import { matcher } from '../../globs/globs';
import { isSource, isStylesheet } from '../../languages/javascript/extensions';
import { pathAliases } from '../../languages/javascript/resolve/path-aliases';
import { attempt } from '../../model/attempt';
import type { Project } from '../../model/workspace';
import type { Answers } from '../questions';

/** A word that follows a quote, a bracket or a blank, and has a slash in it or is all that stands between quotes. */
const MENTION =
  /(?<=["'`(=\s])[^\s"'`()<>;=]{0,300}\/[^\s"'`()<>;=]{0,300}|(?<=["'])~?[\w.-]{1,200}(?=["'])/g;
const FROM_WORKSPACE = /^(\{workspaceRoot\}|\$\{\w+\})?\//;
const PAGE = /\.(html?|astro|mdx|ejs|pug|hbs|njk)$/;

/** The projects whose files the app may take. `code` is what the app and its build are known to be made of. */
export function lendersTo(
  subjects: Iterable<Project>,
  code: readonly string[],
  answers: Answers,
): Set<Project> {
  const { index, projects, snapshot } = answers;
  const ownersOf = ownerFinder(answers);
  const found = new Set(subjects);
  const search = (text: string, folders: readonly string[]): void => {
    for (const mention of new Set(text.match(MENTION)))
      for (const owner of ownersOf(mention, folders)) found.add(owner);
  };
  const searchFile = (path: string): void =>
    search(snapshot.read(path) ?? '', [posix.dirname(path), projects.projectOf(path)?.root ?? '.']);
  const stylesAndPages = index.paths().filter((path) => isStylesheet(path) || PAGE.test(path));
  const searchFilesOf = (owner: Project | undefined): void =>
    stylesAndPages.filter((path) => projects.projectOf(path) === owner).forEach(searchFile);

  for (const { root, targets } of [...found]) {
    const settings = Object.values(targets).map(({ options, configurations, script }) => [
      options,
      configurations,
      script,
    ]);
    search(JSON.stringify(settings), [root]);
  }
  code.forEach(searchFile);
  searchFilesOf(projects.projectOf('.'));
  // This also visits the projects that it adds, as a theme may take its fonts from a third.
  for (const project of found) searchFilesOf(project);
  return found;
}

/** Gives the projects that a word may lead into, from one of these folders or from the workspace's root. */
function ownerFinder({ index, projects, snapshot, workspace }: Answers) {
  const packages = new Map(
    projects.projects().flatMap(({ name, root }) => {
      const manifest = attempt(() => JSON.parse(snapshot.read(posix.join(root, 'package.json')) ?? ''));
      return typeof manifest?.name === 'string' ? [[manifest.name as string, name] as const] : [];
    }),
  );
  // Bundlers apply these to stylesheets too.
  const aliased = pathAliases(snapshot, workspace);
  const ownersAt = (path: string): Project[] => {
    const fixed = fixedPartOf(path);
    const owner = projects.projectOf(fixed);
    if (owner && owner.root !== '.') return [owner];
    // A glob may span projects. One that starts with a wildcard is more likely a comment or a route.
    if (fixed === path || fixed === '.') return [];
    const matches = attempt(() => index.below(fixed).filter(matcher([path]))) ?? [];
    return matches.flatMap((file) => (isSource(file) ? [] : (projects.projectOf(file) ?? [])));
  };

  return (mention: string, folders: readonly string[]): Project[] => {
    const [packageName = ''] =
      /^(@[^/]+\/)?[^/]+/.exec(mention.replace(/^(~|pkg:|.*node_modules\/)/, '')) ?? [];
    const named = [
      ...projects.named([packages.get(packageName) ?? '']),
      ...aliased(folders[0] ?? '.', mention.replace(/^~(?!\/)/, '')).flatMap(ownersAt),
    ];
    if (!mention.includes('/')) return named;
    const relative = mention.replace(FROM_WORKSPACE, '');
    const paths = [...folders, '.'].map((folder) => posix.join(folder, relative).replace(/\/$/, ''));
    return [...named, ...paths.flatMap(ownersAt)];
  };
}
