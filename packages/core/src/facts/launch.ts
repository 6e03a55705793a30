import { runCompiled } from '../cache/compiled';

runCompiled('facts-main', 'parse');
