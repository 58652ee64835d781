import '@fontsource-variable/inter/wght.css';
import './ui/tokens.css';
import './ui/base.css';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { start } from './app/start.ts';
import { desktop } from './bridge/index.ts';
import { startTranslations } from './i18n/index.ts';
import { shieldComposition } from './ui/composition.ts';

const firstScreen = desktop.start?.();
startTranslations();
shieldComposition();
const root = createRoot(document.getElementById('root') as HTMLElement);
void Promise.resolve(firstScreen).then((shown) => {
  start(shown);
  // In this very task, so that no empty frame is drawn first.
  flushSync(() => root.render(<App />));
});
