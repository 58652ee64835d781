import i18next from 'i18next';

/** 1.2K, 36K */
export function formatCount(count: number): string {
  return count.toLocaleString('en', { notation: 'compact' });
}

export function formatBytes(bytes: number): string {
  const [unit, size] = bytes >= 1e6 ? ['megabyte', 1e6] : bytes >= 1e3 ? ['kilobyte', 1e3] : ['byte', 1];
  return (bytes / size).toLocaleString(i18next.language, {
    style: 'unit',
    unit,
    unitDisplay: size === 1 ? 'long' : 'short',
    maximumFractionDigits: 1,
  });
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds >= 60) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return ms < 1000 ? `${Math.floor(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** The time for today, else the date as well. */
export function formatTime(at: number): string {
  const today = new Date(at).toDateString() === new Date().toDateString();
  return new Date(at).toLocaleString(i18next.language, {
    dateStyle: today ? undefined : 'medium',
    timeStyle: 'short',
  });
}
