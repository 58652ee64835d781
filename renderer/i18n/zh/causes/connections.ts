import type { Phrasebook } from '../../phrasebook.ts';

export default {
  // Trust
  'Local servers are switched off in this workspace.': '此工作区已关闭本地服务器。',
  'This declaration, or a file that it runs, changed while an agent was working, so it needs its own approval.':
    '此声明或它运行的文件在智能体工作期间发生了变化，因此需要单独批准。',
  '{name} is not approved as it is now declared.': '{name} 当前的声明尚未获得批准。',
  '{name} is disabled in {file}.': '{name} 已在 {file} 中停用。',
  'The declaration of {name} changed or was removed.': '{name} 的声明已更改或被移除。',
  'The declaration has changed since this chat connected to it.': '此对话连接之后，声明已更改。',
  'This workspace has no source named {name}.': '此工作区没有名为 {name} 的来源。',

  // Processes
  'The command "{command}" was not found.': '找不到命令“{command}”。',
  'The command "{command}" could not be run ({errno}).': '无法运行命令“{command}”（{errno}）。',
  'The folder that the server should run in does not exist.': '服务器的工作目录不存在。',
  'The server was ended by {signal}.': '服务器被 {signal} 终止。',
  'The server exited with code {code}.': '服务器已退出，退出码为 {code}。',
  'The server closed its input or output.': '服务器关闭了输入或输出。',
  'The server did not finish starting within {seconds} s.': '服务器未能在 {seconds} 秒内完成启动。',
  'The server was told to stop and has not exited.': '已要求服务器停止，但它尚未退出。',
  'It cannot start again until it has.': '退出之前无法再次启动。',

  // The network
  'The proxy {proxy} wants a valid user name and password (HTTP 407), as in HTTPS_PROXY=http://user:password@host:port.':
    '代理 {proxy} 需要有效的用户名和密码（HTTP 407），写法如 HTTPS_PROXY=http://user:password@host:port。',
  'The proxy {proxy} gave no way to {host}: {reason}.': '无法通过代理 {proxy} 连接 {host}：{reason}。',
  'Could not reach {host}: {reason}.': '无法连接 {host}：{reason}。',
  'The request to {host} cannot be sent: {reason}.': '无法向 {host} 发送请求：{reason}。',
  '{host} redirects to {origin}, which answered with HTTP {status}.':
    '{host} 重定向到 {origin}，后者返回了 HTTP {status}。',
  'Declare the new address instead.': '请改为声明新地址。',
  '{host} could not be reached.': '无法连接 {host}。',
  '{host} could not be reached ({errno}).': '无法连接 {host}（{errno}）。',
  'The connection to {host} broke off: {reason}.': '与 {host} 的连接中断：{reason}。',
  '{host} answered with HTTP {status}.': '{host} 返回了 HTTP {status}。',
  '{host} answered with HTTP {status}: sign in first.': '{host} 返回了 HTTP {status}：请先登录。',
  '{host} answered with HTTP {status}: access is denied.': '{host} 返回了 HTTP {status}：访问被拒绝。',
  'The certificate of {host} was not accepted: {reason}.': '{host} 的证书未被接受：{reason}。',
  "Add its authority to the system's certificates, or name its file in NODE_EXTRA_CA_CERTS.":
    '请将其颁发机构添加到系统证书，或在 NODE_EXTRA_CA_CERTS 中指定其文件。',
  'The server pointed to {address}, {cause}.': '服务器指向了 {address}，{cause}。',
  'which is not HTTPS': '它不是 HTTPS 地址',
  'which is not a public address ({address})': '它不是公网地址（{address}）',
  '{host} redirected too many times.': '{host} 的重定向次数过多。',
  'The address is not a URL.': '该地址不是 URL。',
  'The proxy setting is not an http, https or socks5 address.': '代理设置不是 http、https 或 socks5 地址。',
  'Only https addresses, and http addresses on this computer, are opened.':
    '只能打开 https 地址，以及本机的 http 地址。',
  'They may not hold a user name.': '地址中不能含有用户名。',
  'The host at {address} {cause}.': '位于 {address} 的主机{cause}。',
  'did not accept the token': '未接受该令牌',
  'went away before it answered; the request may have run': '在回复之前断开了，请求可能已经执行',
  'cannot be reached': '无法连接',
  '{address} did not accept the token.': '{address} 未接受该令牌。',

  // Calls
  'The connection closed.': '连接已关闭。',
  'The server closed its event stream.': '服务器关闭了事件流。',
  'The server has stopped answering.': '服务器已停止响应。',
  'The server did not answer.': '服务器没有响应。',
  'The API did not answer the test request.': 'API 没有响应测试请求。',
  'The source was disconnected.': '来源已断开。',
  'The source is not connected in this chat.': '此对话未连接该来源。',
  '{name} is not connected in this chat.': '此对话未连接 {name}。',
  '{name} is not available: {cause}': '{name} 不可用：{cause}',
  'No tool named {name} is on offer.': '没有名为 {name} 的可用工具。',
  'No answer within {seconds} s.': '{seconds} 秒内没有响应。',
  'The server did not answer with an event stream.': '服务器返回的不是事件流。',
  'The server asked for messages to go to another origin.': '服务器要求把消息发往另一个源。',
  'The server replied with something that is not MCP.': '服务器的回复不是 MCP 消息。',
  'The reply broke off.': '回复中断了。',
  'The call was cancelled.': '调用已取消。',
  'The call may have run.': '调用可能已经执行。',
  'The call did not run.': '调用未执行。',
  'The server was silent for {seconds} s, so the call was cancelled.':
    '服务器 {seconds} 秒没有响应，调用已取消。',
  'It may have run.': '它可能已经执行。',
  'The server has forgotten this connection.': '服务器上的连接已失效。',
} satisfies Phrasebook;
