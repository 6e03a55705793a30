import { languageOf } from '../languages/registry';
import type { Unparsed } from '../model/language';
import { serveJobs } from './protocol';

const UNSUPPORTED: Unparsed = { unparsed: 'its language is not supported' };

serveJobs(
  async (extension, text) => languageOf(`file${extension}`)?.extract(extension, text) ?? UNSUPPORTED,
  process.argv[2],
);
