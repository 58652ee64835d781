import type en from '../en/diagnosis.ts';

export default {
  title: '连接测试',
  description: '使用独立的连接，不影响正在进行的对话。',
  test: '测试',
  result: '测试结果',
  passed_one: '通过：{{count}} 个工具，用时 {{time}}',
  passed_other: '通过：{{count}} 个工具，用时 {{time}}',
  failedAt: '失败于：{{step}}',
  step: { resolve: '解析', spawn: '启动', handshake: '握手', auth: '认证', list: '列出工具' },
  outcome: { passed: '通过', failed: '失败', skipped: '已跳过' },
  fact: { target: '解析结果', server: '服务器', exitCode: '退出码', output: '输出' },
  hint: {
    'missing-runtime': '{{subject}} 未安装，或不在 shell 的 PATH 中。请安装它，或填写完整路径。',
    'command-has-arguments': '整条命令行都填在了“命令”中。请只保留程序名，并在“参数”中每行填写一个参数。',
    'whitespace-in-token': '{{subject}} 含有多余的空格或换行，通常是粘贴造成的。请重新输入。',
    'wrong-transport': '服务器使用的是另一种连接方式。请将“连接方式”改为 {{subject}}。',
    certificate: '常见原因是公司代理或自签名证书。如果其颁发机构已受信任，请检查主机名和有效期。',
  },
  approve: { title: '测试 {{name}}？', body: '它尚未受信任。测试只运行一次，不会授予任何权限。' },
  copyReport: '复制报告',
  reportCopied: '报告已复制，机密已遮盖',
  log: {
    title: '实时日志',
    description: '此处和报告中的机密均已遮盖。',
    empty: '暂无内容。来源启动后会显示日志。',
  },
  console: {
    emptyTitle: '没有可调用的工具',
    emptyBody: '连接此来源后即可试用其工具，无需模型。',
    run: '运行',
    real: '这是一次真实调用。',
    cancelled: '已取消。工具已完成的操作不会撤销。',
    result: '结果',
    error: '工具出错',
  },
} satisfies typeof en;
