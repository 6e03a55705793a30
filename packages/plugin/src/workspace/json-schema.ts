import { z } from 'zod';
import { optionsSchema, PLUGIN_NAME } from './options';

/** The build writes this to `dist/options.schema.json`. */
export const jsonSchema = {
  title: `The options of ${PLUGIN_NAME}`,
  ...z.toJSONSchema(optionsSchema, { io: 'input', target: 'draft-7' }),
};
