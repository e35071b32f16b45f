import { findBrowser, NO_BROWSER } from '../report/launch-browser.js';

/** Options for a test that needs a browser. Without one it is skipped, except in CI, where it runs and so fails. */
export const needsBrowser = { skip: findBrowser() === undefined && !process.env.CI && NO_BROWSER };
