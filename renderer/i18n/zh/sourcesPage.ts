import type en from '../en/sourcesPage.ts';

export default {
  title: '来源',
  description: '“{{name}}”中的对话可以使用的 MCP 服务器、REST API 和文件夹。',
  new: '新建来源',
  count_one: '{{count}} 个来源',
  count_other: '{{count}} 个来源',
  totals_one: '{{count}} 个工具，约 {{tokens}} token',
  totals_other: '{{count}} 个工具，全部发送约 {{tokens}} token',
  tools_one: '{{count}} 个工具',
  tools_other: '{{count}} 个工具',
  details: '详情',
  noGuide: '没有指南。保存在 sources 文件夹中的来源可以添加指南：编辑该来源并展开“高级”。',
  local: {
    label: '允许本地服务器',
    description: '关闭后，无论是否受信任，此工作区都不会启动 stdio 服务器。',
  },
  activity: {
    title: '活动记录',
    description: '不会记录参数和结果。',
    show: '显示',
    entries: '记录，最新的在前',
    empty: '暂无记录。调用、授权和配置修改会列在这里。',
    workspace: '此工作区',
    view: { all: '全部', call: '调用', grant: '授权', write: '修改' },
    kind: { call: '调用', grant: '授权', revoke: '撤销', write: '修改' },
    outcome: { error: '出错', denied: '已拒绝' },
  },
} satisfies typeof en;
