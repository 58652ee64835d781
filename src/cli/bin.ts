#!/usr/bin/env node
import { keepCompiledCode } from '../base/compile-cache.ts';

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major > 22 || (major === 22 && minor >= 19)) {
  keepCompiledCode();
  void import('./cli.ts');
} else {
  void import('./old-node.ts');
}
