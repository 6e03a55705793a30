import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { addYamlValue, removeYamlValue } from '@nx-impact/core/editing';
import { UserError } from '@nx-impact/core/model';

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
  const byHand = `set ${KEY.join('.')} to ${JSON.stringify(entry)}`;
  if (!isYaml(config)) throw new UserError(`Only YAML can be edited: in ${config}, ${byHand}.`);
  edit(config, byHand, (text) => addYamlValue(removeYamlValue(text, KEY), KEY, entry));
}

/** Whether the config had the check. */
export function removeFromLefthook(config: string): boolean {
  return isYaml(config) && edit(config, `take out ${KEY.join('.')}`, (text) => removeYamlValue(text, KEY));
}

function edit(config: string, byHand: string, change: (text: string) => string): boolean {
  const text = readFileSync(config, 'utf8');
  let edited: string;
  try {
    edited = change(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new UserError(`Fix ${config} first (${error.message}), or ${byHand} by hand.`);
  }
  if (edited !== text) writeFileAtomic.sync(config, edited);
  return edited !== text;
}
