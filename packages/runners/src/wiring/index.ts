// What other packages may use, as `@nx-impact/runners/wiring`.
export { type ConfigEdits, type ManualStep, unwireConfigs, wireConfigs } from './edit-configs';
