export { STOP_WORDS } from './search/stop-words.ts';
