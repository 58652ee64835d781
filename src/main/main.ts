import { keepCompiledCode } from '../base/compile-cache.ts';

keepCompiledCode();
// Bundled, this is a `require` in the next microtask, and so comes before Electron's `ready`.
void import('./lifecycle.ts');
