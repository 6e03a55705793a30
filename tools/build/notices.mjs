import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licences of the packages among the inputs of the bundles. */
export function noticesOf(root, inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const licence = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    const manifest = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const text = licence
      ? readFileSync(join(root, folder, licence), 'utf8')
      : `${manifest.license} licence\n`;
    return `${manifest.name} ${manifest.version}\n\n${text}`;
  });
  return ['These packages are bundled into this folder.\n', ...notices].join('\n');
}
