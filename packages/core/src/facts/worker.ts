import { languageOf } from '../languages/registry';
import { serve } from './protocol';

serve((extension, text) => languageOf(`file${extension}`)!.extract(extension, text), process.argv[2]);
