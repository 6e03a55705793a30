/** The value of `filter` that narrows and records. */
export const ENTRY = 'nx-impact/jest/record';
/** The one that only narrows, and only by the static model. */
export const STATIC_ENTRY = 'nx-impact/jest';

/** The runners that give each test file a sandbox of its own. */
export const FILE_RUNNERS = ['jest-runner', 'jest-runner-groups', 'jest-serial-runner'];

export const EXECUTORS = ['@nx/jest:jest', '@nrwl/jest:jest'];
