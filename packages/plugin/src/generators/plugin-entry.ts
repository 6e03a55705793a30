import type { PluginConfiguration } from '@nx/devkit';
import { PLUGIN_NAME } from '../workspace/options';

export function isOwnEntry(entry: PluginConfiguration): boolean {
  return (typeof entry === 'string' ? entry : entry.plugin) === PLUGIN_NAME;
}
