import type en from '../en/operations.ts';

export default {
  label: 'OpenAPI 描述',
  hint: '网址或文件：OpenAPI 3 或 Swagger 2，JSON 或 YAML。每个操作都会成为一个工具。',
  hintChosen_one: '已提供 {{count}} 个操作。载入描述后可以更改。',
  hintChosen_other: '已提供 {{count}} 个操作。载入描述后可以更改。',
  load: '载入',
  problems_one: '这份描述有 {{count}} 处需要留意',
  problems_other: '这份描述有 {{count}} 处需要留意',
  list: '操作',
  filter: '按名称、路径或标签筛选',
  offerAll: '全部提供',
  offerMatches: '提供所有匹配项',
  onlyReads: '仅保留读取',
  offer: '提供 {{id}}',
  read: '读取',
  markRead: '将 {{id}} 视为读取',
  offered: '已提供 {{chosen}} / {{total}}',
  readHint: '读取操作无需确认即可运行。请只把不会更改任何内容的操作标为读取。',
} satisfies typeof en;
