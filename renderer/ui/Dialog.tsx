import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { IconButton } from './Button.tsx';
import styles from './Overlay.module.css';
import { ignoreToastClick } from './Toast.tsx';

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** Asked for by Escape, the close button and a click outside. The dialog is open while it is mounted. */
  onClose: () => void;
  /** 420, 560, 760 and 1040 px wide; `xl` also has a fixed height. */
  size?: 'sm' | 'md' | 'lg' | 'xl';
  /** The body gets no padding and does not scroll, for content that lays itself out. */
  flush?: boolean;
  /** The title is only announced, and there is no close button. */
  headless?: boolean;
  /** A click outside does not close it, since a stray one would lose what was typed. */
  holdsDraft?: boolean;
  role?: 'dialog' | 'alertdialog';
  footer?: ReactNode;
  children?: ReactNode;
}

/** A menu item is gone by the time its dialog closes, so its menu's button stands in for it. */
function currentOpener(): Element | null {
  const menuButton = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButton ? document.getElementById(menuButton) : document.activeElement;
}

export function Dialog({
  title,
  description,
  onClose,
  size = 'md',
  flush,
  headless,
  holdsDraft,
  role = 'dialog',
  footer,
  children,
}: DialogProps): ReactNode {
  const { t } = useTranslation();
  const [opener] = useState(currentOpener);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.scrim} />
        <Radix.Content
          role={role}
          data-modal
          className={clsx(styles.dialog, styles[size])}
          {...(!description && { 'aria-describedby': undefined })}
          onInteractOutside={holdsDraft ? (event) => event.preventDefault() : ignoreToastClick}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
          }}
        >
          <div className={headless ? 'visually-hidden' : clsx(styles.header, flush && styles.ruled)}>
            <Radix.Title className={styles.title}>{title}</Radix.Title>
            {description && <Radix.Description className="muted">{description}</Radix.Description>}
          </div>
          {children && <div className={flush ? styles.flushBody : styles.body}>{children}</div>}
          {footer && <div className={styles.footer}>{footer}</div>}
          {!headless && (
            <IconButton className={styles.close} size="sm" icon={X} label={t('close')} onClick={onClose} />
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
