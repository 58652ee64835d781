import { invalid } from './invalid.ts';
import { isTable, parsePath, type Path, valueAt } from './values.ts';

const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);

/** Reads the fields of one entry as people write them: a number may stand for text, and null for nothing. */
export class Fields {
  readonly #entry: unknown;
  readonly #spellings: Partial<Record<string, readonly Path[]>>;
  readonly #onFault: (error: Error) => void;

  /** A field without `spellings` is a dot path. Where `onFault` does not throw, a faulty field reads as absent. */
  constructor(
    entry: unknown,
    spellings: Partial<Record<string, readonly Path[]>> = {},
    onFault = (error: Error): void => {
      throw error;
    },
  ) {
    this.#entry = entry;
    this.#spellings = spellings;
    this.#onFault = onFault;
  }

  /** Where the entry declares the field, if it does. A blank left from a template yields to another spelling. */
  pathOf(field: string): Path | undefined {
    const paths = this.#spellings[field] ?? [parsePath(field)];
    let blank: Path | undefined;
    for (const path of paths) {
      const value = valueAt(this.#entry, path);
      if (value === '') blank ??= path;
      else if (value !== undefined && value !== null) return path;
    }
    return blank;
  }

  raw(field: string): unknown {
    const path = this.pathOf(field);
    return path && valueAt(this.#entry, path);
  }

  text(field: string): string | undefined {
    return this.#read(field, 'text', (value) => (isScalar(value) ? String(value) : undefined));
  }

  /** Blank text counts as absent. */
  filled(field: string): string | undefined {
    return this.text(field)?.trim() || undefined;
  }

  flag(field: string): boolean | undefined {
    return this.#read(field, 'true or false', (value) =>
      /^(true|false)$/i.test(isScalar(value) ? String(value) : '') ? /^t/i.test(String(value)) : undefined,
    );
  }

  number(field: string): number | undefined {
    return this.#read(field, 'a number that is not negative', (value) =>
      isScalar(value) && typeof value !== 'boolean' && Number(value) >= 0 ? Number(value) : undefined,
    );
  }

  list(field: string): string[] | undefined {
    return this.#read(field, 'a list of text', (value) =>
      Array.isArray(value) && value.every(isScalar) ? value.map(String) : undefined,
    );
  }

  /** A list, or one text with spaces or commas between its items. */
  words(field: string): string[] | undefined {
    const value = this.raw(field);
    return typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : this.list(field);
  }

  table(field: string): Record<string, string> | undefined {
    return this.#read(field, 'a table of names and text', (value) => {
      if (Array.isArray(value) && value.length === 0) return {};
      if (!isTable(value)) return undefined;
      const members = Object.entries(value).filter(([, member]) => member !== null);
      if (!members.every(([, member]) => isScalar(member))) return undefined;
      return Object.fromEntries(members.map(([key, member]) => [key, String(member)]));
    });
  }

  choice<Option extends string>(field: string, options: readonly Option[]): Option | undefined {
    return this.#read(field, `one of ${options.join(', ')}`, (value) =>
      options.find((option) => option === value),
    );
  }

  fault(field: string, message: string): void {
    this.#onFault(invalid(message, { field }));
  }

  #read<Value>(
    field: string,
    expected: string,
    convert: (value: unknown) => Value | undefined,
  ): Value | undefined {
    const path = this.pathOf(field);
    if (!path) return undefined;
    const value = convert(valueAt(this.#entry, path));
    if (value === undefined) this.fault(field, `"${path.join('.')}" must be ${expected}.`);
    return value;
  }
}
