import { languageOf } from '../languages/registry';
import { serveJobs } from './protocol';

serveJobs((extension, text) => languageOf(`file${extension}`)!.extract(extension, text), process.argv[2]);
