import type { BuildOptions } from 'rolldown';
import type { InlineConfig } from 'vite';

/** The command and the app's main process, which share their chunks. */
export const nodeBundle = {
  input: { cli: 'src/cli/bin.ts', main: 'src/main/main.ts' },
  platform: 'node',
  // The PDF reader looks for optional fonts with it, and does without.
  transform: { target: 'node22', define: { 'import.meta.resolve': 'undefined' } },
  resolve: { mainFields: ['module', 'main'] },
  external: ['electron', '@napi-rs/keyring', 'koffi'],
  checks: { pluginTimings: false },
  plugins: [
    {
      name: 'commonjs-folder',
      generateBundle() {
        this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
      },
    },
  ],
  output: {
    dir: 'dist/node',
    // Only a script's compiled code can be kept after it has run: see src/base/compile-cache.ts.
    format: 'cjs',
    dynamicImportInCjs: false,
    // Names and lines are kept, for stack traces.
    minify: { mangle: false, codegen: { removeWhitespace: false } },
    charset: 'ascii',
    comments: { legal: true, annotation: false, jsdoc: false },
  },
} satisfies BuildOptions;

/** A sandboxed preload script must be one CommonJS file. */
export const preloadBundle = {
  input: 'preload/preload.ts',
  external: ['electron'],
  output: { file: 'dist/node/preload.cjs', format: 'cjs' },
} satisfies BuildOptions;

export const pageBundle = {
  configFile: false,
  root: 'renderer',
  logLevel: 'warn',
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    license: { fileName: 'licenses.md' },
    // The content security policy allows no font in a data URL.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      // "use client" in libraries means nothing to a page that no server renders.
      checks: { moduleLevelDirective: false },
      // V8 then puts every function in its code cache, not only those that ran before the first render.
      output: { postBanner: ({ isEntry }) => (isEntry ? '//# allFunctionsCalledOnLoad' : '') },
    },
  },
} satisfies InlineConfig;
