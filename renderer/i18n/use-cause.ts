import { useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { create } from 'zustand';

type Translate = (message: string) => string;

const asItCame: Translate = (message) => message;
const useChinese = create<{ translate: Translate }>(() => ({ translate: asItCame }));

/** Puts a message from the host into the window's language. What a server or the system said stays as it came. */
export function useCause(): Translate {
  const chinese = useTranslation().i18n.language === 'zh';
  const { translate } = useChinese();
  const wanted = chinese && translate === asItCame;
  useEffect(() => {
    // If its code cannot be fetched, causes stay English.
    if (wanted)
      import('./zh/causes.ts').then(
        (code) => useChinese.setState({ translate: code.translate }),
        () => undefined,
      );
  }, [wanted]);
  return chinese ? translate : asItCame;
}
