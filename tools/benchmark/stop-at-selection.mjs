/** A Vitest reporter that ends the run once Vitest has chosen its files, so that only the choosing is timed. */
export default class {
  onPathsCollected = stop;
  onTestRunStart = stop;
}

function stop(files) {
  console.log(`${files.length} test files`);
  process.exit(0);
}
