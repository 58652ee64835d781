import { FileText } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import styles from './FileChip.module.css';

export interface ImageData {
  mimeType: string;
  /** In base64. */
  data: string;
}

export function useDataUrl({ mimeType, data }: Partial<ImageData> = {}): string | undefined {
  return useMemo(() => data && `data:${mimeType};base64,${data}`, [mimeType, data]);
}

interface FileChipProps {
  name: string;
  /** `name` is a path, of which the chip shows the end. */
  isPath?: boolean;
  detail?: string;
  image?: ImageData;
  /** A button. */
  children?: ReactNode;
}

export function FileChip({ name, isPath, detail, image, children }: FileChipProps): ReactNode {
  const thumbnail = useDataUrl(image);
  return (
    <span className={styles.chip}>
      {thumbnail ? <img src={thumbnail} alt="" /> : <FileText />}
      <span className="truncate" title={name}>
        {isPath ? name.split(/[\\/]/).at(-1) : name}
      </span>
      {detail && <span className={styles.detail}>{detail}</span>}
      {children}
    </span>
  );
}
