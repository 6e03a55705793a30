import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
// It keeps comments and layout. Whatever is only read goes through js-yaml, which is several times faster.
import { isMap, parseDocument, type Document } from 'yaml';
import { UserError } from '@nx-impact/core/model/error';

const KEY = ['pre-push', 'commands', 'nx-impact'];
const isYaml = (config: string) => /\.ya?ml$/.test(config);

export function findLefthookConfig(repository: string): string | undefined {
  return ['lefthook', '.lefthook', '.config/lefthook']
    .flatMap((name) => ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((extension) => `${name}.${extension}`))
    .map((name) => join(repository, name))
    .find(existsSync);
}

/** Lefthook rewrites git's hooks from its config, so the check has to go there. */
export function addToLefthook(config: string, command: string): void {
  // Unless a command names files of its own, lefthook skips it when the checked-out branch has nothing to push.
  const entry = { files: "git ls-files '*nx.json'", run: `true {files}; ${command}`, use_stdin: true };
  if (!isYaml(config)) {
    throw new UserError(
      `Only YAML can be edited: in ${config}, set ${KEY.join('.')} to ${JSON.stringify(entry)}.`,
    );
  }
  edit(config, (document) => {
    // A key with nothing under it is not a map yet.
    for (const path of [KEY.slice(0, 1), KEY.slice(0, 2)]) {
      if (document.getIn(path) == null) document.setIn(path, document.createNode({}));
      if (!isMap(document.getIn(path))) {
        throw new UserError(
          `In ${config}, ${path.join('.')} is not a map: add nx-impact there as ${JSON.stringify(entry)}.`,
        );
      }
    }
    document.setIn(KEY, entry);
    return true;
  });
}

/** Whether the config had the check. */
export function removeFromLefthook(config: string): boolean {
  if (!isYaml(config)) return false;
  return edit(config, (document) => {
    if (!document.hasIn(KEY)) return false;
    document.deleteIn(KEY);
    for (const path of [KEY.slice(0, 2), KEY.slice(0, 1)]) {
      const parent = document.getIn(path);
      if (isMap(parent) && parent.items.length === 0) document.deleteIn(path);
    }
    return true;
  });
}

function edit(config: string, change: (document: Document) => boolean): boolean {
  const text = readFileSync(config, 'utf8');
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) throw new UserError(`Fix ${config} first: ${error.message.split('\n')[0]}`);
  if (!change(document)) return false;
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  writeFileAtomic.sync(config, text.includes('\r\n') ? edited.replace(/\r?\n/g, '\r\n') : edited);
  return true;
}
