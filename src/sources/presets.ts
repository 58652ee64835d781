import path from 'node:path';
import type { FileFormat, Preset, PresetFault, PresetSettings } from '../contract/presets.ts';
import { type Dialect, dialectOf } from './dialects/dialect.ts';
import { parsePath, type Path, withoutUndefined } from './values.ts';

/** The first path is where servers are added. The empty one is the file's top level, tried when no other is there. */
export const BUILT_IN_PRESETS: Preset[] = [
  {
    id: 'root',
    files: ['.mcp.json'],
    serversPaths: ['mcpServers', 'servers', ''],
    format: 'json',
    dialect: 'claude',
  },
  {
    id: 'vscode',
    files: ['.vscode/mcp.json'],
    serversPaths: ['servers', 'mcpServers', 'mcp.servers', ''],
    format: 'jsonc',
    dialect: 'vscode',
  },
  {
    id: 'codex',
    files: ['.codex/config.toml'],
    serversPaths: ['mcp_servers'],
    format: 'toml',
    dialect: 'codex',
  },
  {
    id: 'cursor',
    files: ['.cursor/mcp.json'],
    serversPaths: ['mcpServers', 'servers', ''],
    format: 'json',
    dialect: 'cursor',
  },
  {
    id: 'gemini',
    files: ['.gemini/settings.json'],
    serversPaths: ['mcpServers'],
    format: 'jsonc',
    dialect: 'gemini',
  },
];

/** One file of a preset, with everything that is needed to read it. */
export interface PresetFile {
  preset: string;
  file: string;
  format: FileFormat;
  serversPaths: Path[];
  dialect: Dialect;
}

type Fault = Omit<PresetFault, 'index'>;

const FORMATS: Partial<Record<string, FileFormat>> = {
  '.json': 'json',
  '.jsonc': 'jsonc',
  '.toml': 'toml',
  '.yaml': 'yaml',
  '.yml': 'yaml',
};

const normalFile = (file: string): string => path.posix.normalize(file.trim().replaceAll('\\', '/'));
const isBadPath = (text: string): boolean => parsePath(text).includes('');

function inherit(preset: Preset, all: Preset[], seen: Preset[] = []): Preset | Fault {
  if (!preset.extends) return preset;
  const parent = all.find(({ id }) => id === preset.extends);
  if (!parent)
    return {
      field: 'extends',
      reason: 'noParent',
      subject: preset.extends,
      message: `There is no preset "${preset.extends}" to extend.`,
    };
  if (seen.includes(parent))
    return { field: 'extends', reason: 'circle', message: 'These presets extend each other in a circle.' };
  const base = inherit(parent, all, [...seen, parent]);
  if ('message' in base) return base;
  return { ...base, ...withoutUndefined(preset), fields: { ...base.fields, ...preset.fields } };
}

function resolvePreset(own: Preset, all: Preset[]): PresetFile[] | Fault {
  if (!BUILT_IN_PRESETS.includes(own) && !/^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(own.id)) {
    return {
      field: 'id',
      reason: 'badId',
      message: 'An id is made of letters, digits, dots, dashes and underscores.',
    };
  }
  if (all.find(({ id }) => id === own.id) !== own)
    return { field: 'id', reason: 'takenId', subject: own.id, message: `The id "${own.id}" is taken.` };
  const preset = inherit(own, all);
  if ('message' in preset) return preset;

  const files = (preset.files ?? []).map(normalFile);
  if (files.length === 0) return { field: 'files', reason: 'noFiles', message: 'Name at least one file.' };
  const outside = files.find((file) => /^(\/|[a-z]:|~|\.\.?(\/|$))|[*?\0]|\/$/i.test(file));
  if (outside)
    return {
      field: 'files',
      reason: 'outside',
      subject: outside,
      message: `"${outside}" must be the path of one file inside the workspace.`,
    };
  const serversPaths = preset.serversPaths ?? ['mcpServers'];
  if (serversPaths.length === 0 || serversPaths.some(isBadPath)) {
    return {
      field: 'serversPaths',
      reason: 'badPath',
      message: 'Write each as a dot path like tools.mcp, or a pointer like /tools/mcp.',
    };
  }
  const unmapped = Object.entries(preset.fields ?? {}).find(([, text]) => text === '' || isBadPath(text));
  if (unmapped)
    return {
      field: 'fields',
      reason: 'unmapped',
      subject: unmapped[0],
      message: `"${unmapped[0]}" needs a path like launch.command.`,
    };

  const dialect = dialectOf(preset.dialect ?? 'claude', preset.interpolation, preset.fields);
  const resolved: PresetFile[] = [];
  for (const file of files) {
    const format = own.format ?? FORMATS[path.extname(file).toLowerCase()] ?? preset.format;
    if (!format)
      return {
        field: 'format',
        reason: 'noFormat',
        subject: file,
        message: `The format of "${file}" does not follow from its name. Choose one.`,
      };
    resolved.push({ preset: own.id, file, format, serversPaths: serversPaths.map(parsePath), dialect });
  }
  return resolved;
}

/** The files to read, in load order. A faulty custom preset is reported and left out. */
export function resolvePresets({ custom, disabledBuiltIn }: Omit<PresetSettings, 'conflictPolicy'>): {
  files: PresetFile[];
  faults: PresetFault[];
} {
  const all = [...BUILT_IN_PRESETS, ...custom];
  const files: PresetFile[] = [];
  const faults: PresetFault[] = [];
  for (const [position, preset] of all.entries()) {
    const index = position - BUILT_IN_PRESETS.length;
    if (index < 0 && disabledBuiltIn.includes(preset.id)) continue;
    const resolved = resolvePreset(preset, all);
    if (Array.isArray(resolved)) files.push(...resolved);
    else faults.push({ index, ...resolved });
  }
  return { files, faults };
}
