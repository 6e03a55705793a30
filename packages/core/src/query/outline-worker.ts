import { serveJobs } from '../facts/protocol';
import { languageOf } from '../languages/registry';

serveJobs((extension, text) => languageOf(`file${extension}`)!.outline(`file${extension}`, text));
