import type { Question } from '../../contract/pending.ts';
import type { GateFacts } from '../../policy/gate.ts';
import { isGeneralTool, isReadRequest } from '../../servers/api/reads.ts';
import { cautionOf } from '../../servers/local/caution.ts';
import { resolvePresets } from '../../sources/presets.ts';
import type { HostCore } from '../core.ts';
import type { OpenWorkspace } from '../sources/open-workspace.ts';
import { endpointOf, launchFilesOf } from './launch-files.ts';
import type { SourceTool } from './source-tools.ts';

export interface CallNature {
  read: GateFacts['read'];
  caution?: Extract<Question, { kind: 'tool' }>['caution'];
}

/** What the gate needs to know of a call. Only Sourcebay's own servers are believed about reading. */
export function natureOf(
  core: HostCore,
  workspace: OpenWorkspace,
  tool: SourceTool,
  input: Record<string, unknown>,
): CallNature {
  // The call goes to what is running, which an edit may have outdated.
  const source = workspace.planner.followed(tool.proxy.source) ?? workspace.find(tool.proxy.source);
  if (source.endpoint.transport === 'api') {
    const reads = isGeneralTool(source, tool.proxy.tool) ? isReadRequest(input) : tool.readOnly;
    return { read: reads ? 'own' : undefined };
  }
  const endpoint =
    source.endpoint.transport === 'local' ? endpointOf(core, workspace.path, source) : source.endpoint;
  if (endpoint.transport !== 'local') return { read: tool.readOnly ? 'hinted' : undefined };
  const { files } = resolvePresets({ ...core.settings.read().presets, disabledBuiltIn: [] });
  const caution = cautionOf(tool.proxy.tool, input, {
    root: endpoint.path,
    workspace: workspace.path,
    dataFolder: core.dataFolder,
    env: core.environment(),
    presetFiles: files.map(({ file }) => file),
    launchFiles: tool.readOnly
      ? []
      : workspace.catalog().sources.flatMap((each) => launchFilesOf(core, workspace.path, each)),
  });
  return { read: tool.readOnly ? 'own' : undefined, caution };
}
