import type { Phrasebook } from '../../phrasebook.ts';

export default {
  // Providers
  '{provider} answered {status}: {reason}': '{provider} 返回了 {status}：{reason}',
  "{provider}'s stream ended early.": '{provider} 的回复流提前结束。',
  '{provider} did not answer in time.': '{provider} 未及时响应。',
  '{address} did not answer with a list of models.': '{address} 没有返回模型列表。',
  'No model is set up yet.': '尚未设置模型。',
  'Add one in the settings.': '请在设置中添加。',
  'The provider of {model} is no longer set up.': '{model} 的提供方已被移除。',
  'That provider is no longer set up.': '该提供方已被移除。',
  'Pick another model.': '请换一个模型。',
  'The vault has no key for {provider}.': '保险库中没有 {provider} 的密钥。',
  'Enter it again in the model settings.': '请在模型设置中重新输入。',
  'The stored key was given for another address.': '已保存的密钥属于另一个地址。',
  'Enter the key for this one.': '请输入此地址的密钥。',
  'Give the base URL of the endpoint, such as http://localhost:11434/v1.':
    '请填写端点的基础 URL，例如 http://localhost:11434/v1。',
  '"{region}" is not the name of a region.': '“{region}”不是区域名称。',
  'The base URL must start with https:// or http://.': '基础 URL 必须以 https:// 或 http:// 开头。',
  'The base URL may not hold a password.': '基础 URL 中不能含有密码。',
  'Give it as the key.': '请将其作为密钥填写。',
  '{provider} needs a key.': '{provider} 需要密钥。',
  "That is a Claude.ai subscription token, which Anthropic's terms do not let other apps use.":
    '这是 Claude.ai 的订阅令牌，Anthropic 的条款不允许其他应用使用。',
  'Give an API key from the Claude Console.': '请提供 Claude Console 中的 API 密钥。',
  'The key holds a space or a character that no key has.': '密钥中含有空格或不应出现的字符。',
  'Copy it again.': '请重新复制。',
  "Paste the whole JSON file of a service account's key.": '请粘贴服务账号密钥的完整 JSON 文件。',
  'Google refused the service account: {reason}': 'Google 拒绝了该服务账号：{reason}',
  'The Claude backend works with an Anthropic provider only.': 'Claude 后端只能与 Anthropic 提供方一起使用。',
  'Claude Code is not installed.': '尚未安装 Claude Code。',
  'Install it, or give {provider} the Pi backend.': '请安装它，或为 {provider} 改用 Pi 后端。',
  'Claude Code failed, and may need an update: {reason}': 'Claude Code 运行失败，可能需要更新：{reason}',

  // Messages
  'The model gave an empty summary, so the chat was left as it is.': '模型给出的总结为空，对话保持不变。',
  'The message is empty.': '消息为空。',
  'This chat has no message to answer.': '此对话中没有可回复的消息。',
  'This chat has nothing to summarise.': '此对话中没有可总结的内容。',
  'This chat has no messages to export.': '此对话中没有可导出的消息。',
  'That message is no longer in the chat.': '该消息已不在对话中。',
  'That file is no longer in the chat’s folder.': '该文件已不在对话的文件夹中。',
  'That question was already answered or withdrawn.': '该问题已被回答或撤回。',
  'A reply is under way in this chat.': '此对话正在回复中。',
  'Wait for it, or stop it.': '请等待完成，或先停止。',
  'Another Sourcebay process ({pid}) is replying in this chat.':
    '另一个 Sourcebay 进程（{pid}）正在此对话中回复。',
  'Wait, or stop it there.': '请等待，或在那里停止。',
  'The model was paused after {steps} steps.': '模型在 {steps} 步之后已暂停。',
  'Retry to let it go on.': '重试即可继续。',
  '{name} cannot be attached: {cause}.': '无法附加 {name}：{cause}。',
  'it is not an image, a PDF or text in UTF-8': '它不是图片、PDF 或 UTF-8 文本',
  'it is private or ignored by git': '它是私密文件，或已被 git 忽略',
  'it is no longer in the workspace': '它已不在工作区中',
  'it is damaged ({reason})': '它已损坏（{reason}）',
  'it holds no text (if it is a scan, attach its pages as images)':
    '它不含文本（如果是扫描件，请把各页作为图片附加）',
  'it needs a password': '它需要密码',
  '{model} is not set up to see images': '{model} 未设置为可查看图片',
  'A message takes {most} attachments, of {size} MiB together.':
    '每条消息最多可带 {most} 个附件，总计不超过 {size} MiB。',
  'This message is about {tokens} tokens, and {model} has room for {room}.':
    '此消息约有 {tokens} 个 token，而 {model} 只能容纳 {room} 个。',
  'Put long text in the workspace instead, where the model can read it in parts.':
    '请把长文本放到工作区中，模型可以分段读取。',
  'The address gave no image (HTTP {status}).': '该地址没有返回图片（HTTP {status}）。',
  'The image is larger than 20 MiB.': '图片超过了 20 MiB。',
} satisfies Phrasebook;
