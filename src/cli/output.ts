/** Text from files, servers and models must not drive the terminal. Tabs and line ends stay. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** A reader that has seen enough, such as `head`, is no failure. A full disk is. */
export function watchOutput(): void {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE' || process.exitCode) return;
    tell(`The output could not be written: ${message}`);
    process.exitCode = 1;
  });
}

/** A result. Programs get it as it is; a terminal gets it without control characters. */
export function print(text: string): void {
  process.stdout.write(`${process.stdout.isTTY ? printable(text) : text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Anything that is not a result. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Aligned columns on a terminal, with the last one cut to fit; tab-separated lines elsewhere. */
export function printTable(header: string[], rows: string[][]): void {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\s+/g, ' ')));
  if (!process.stdout.isTTY) return cells.forEach((row) => print(row.join('\t')));
  const table = [header, ...cells];
  const widths = header.map((_, column) => Math.max(...table.map((row) => row[column]?.length ?? 0)));
  const limit = Math.max(process.stdout.columns, 80);
  for (const row of table) {
    const line = row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd();
    print(line.length > limit ? `${line.slice(0, limit - 1)}…` : line);
  }
}
