import { serve } from '../facts/protocol';
import { languageOf } from '../languages/registry';

serve((extension, text) => languageOf(`file${extension}`)!.outline(`file${extension}`, text));
