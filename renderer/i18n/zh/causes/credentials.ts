import type { Phrasebook } from '../../phrasebook.ts';

export default {
  // What a source lacks
  'It needs a value for {names}.': '需要为 {names} 提供值。',
  '{name} first needs a value for {names}.': '{name} 需要先为 {names} 提供值。',
  'It needs you to sign in.': '需要你登录。',
  'It needs a credential.': '需要凭据。',
  'It needs a new credential.': '需要新的凭据。',
  'This needs a permission that the login does not have.': '当前登录缺少所需的权限。',
  'Its declaration switches authentication off.': '其声明关闭了认证。',
  'The server refused the stored one (HTTP 401).': '服务器拒绝了已保存的凭据（HTTP 401）。',
  'The name of a variable may not be empty, or hold a space or “=”.': '变量名不能为空，也不能含有空格或“=”。',
  'The value for {name} holds a null character.': '{name} 的值含有空字符。',
  'The value for “{name}” {cause}.': '“{name}”的值{cause}。',
  'is empty': '为空',
  'may not hold a colon': '不能含有冒号',
  'holds a line break or a character that a header cannot carry': '含有换行或请求头无法携带的字符',

  // Signing in
  'The sign-in was cancelled.': '登录已取消。',
  'The sign-in was not finished within five minutes.': '登录未在五分钟内完成。',
  'Start it again.': '请重新开始。',
  'This address belongs to no sign-in that is waiting.': '此地址不属于任何等待中的登录。',
  'It may be used, expired or incomplete.': '它可能已用过、已过期或不完整。',
  'Access was declined in the browser.': '已在浏览器中拒绝授权。',
  'The server did not complete the sign-in ({reason}).': '服务器未完成登录（{reason}）。',
  'The answer does not name {issuer} as its issuer, so it was not used.':
    '响应的颁发者不是 {issuer}，因此未被采用。',
  'The sign-in comes back on port {port}, but {cause}.': '登录回调需要使用端口 {port}，但{cause}。',
  'another program is using it': '该端口已被其他程序占用',
  'Free the port, or declare another.': '请释放该端口，或改用其他端口。',
  'The redirect URI must be an http address on this computer, the https address of a relay page, or a sourcebay:// link.':
    '重定向 URI 必须是本机的 http 地址、中转页的 https 地址，或 sourcebay:// 链接。',
  'An address in the declared OAuth settings is not an http or https URL.':
    '声明的 OAuth 设置中有地址不是 http 或 https URL。',
  'Declare the scopes to ask for, or one of these services: {names}.':
    '请声明要申请的权限范围，或以下服务之一：{names}。',
  "The server's sign-in metadata cannot be used: {cause}.": '服务器的登录元数据无法使用：{cause}。',
  '{host} publishes none': '{host} 没有发布元数据',
  'If it takes a token, store one instead.': '如果它接受令牌，请改为保存一个令牌。',
  'the server does not support PKCE with S256': '服务器不支持 S256 方式的 PKCE',
  'it names no authorization endpoint': '其中没有授权端点',
  'It has no client id and secret yet.': '尚未提供客户端 ID 和密钥。',
  '{host} did not answer: {cause}': '{host} 没有响应：{cause}',
  '{host} is unavailable for now (HTTP {status}).': '{host} 暂时不可用（HTTP {status}）。',
  '{host} did not answer as a token server (HTTP {status}).':
    '{host} 未按令牌服务器的格式响应（HTTP {status}）。',
  '{host} refused to issue a token: {reason}.': '{host} 拒绝颁发令牌：{reason}。',

  // The vault and the data folder
  'The vault cannot be opened.': '无法打开保险库。',
  'The system keychain does not hold its key.': '系统钥匙串中没有它的密钥。',
  'SOURCEBAY_PASSPHRASE is not the passphrase that it was locked with.':
    'SOURCEBAY_PASSPHRASE 不是加锁时使用的口令。',
  'It was made on another computer.': '它是在另一台电脑上创建的。',
  'It is locked with a passphrase, and SOURCEBAY_PASSPHRASE is not set.':
    '它由口令加锁，但未设置 SOURCEBAY_PASSPHRASE。',
  'Its key is in the system keychain, which this session cannot reach.':
    '它的密钥在系统钥匙串中，而当前会话无法访问。',
  'The system keychain is locked or out of reach ({reason}).': '系统钥匙串已锁定或无法访问（{reason}）。',
  'Unlock it and try again.': '请解锁后重试。',
  'Nothing in it was changed.': '其中的内容未被改动。',
  'The vault {file} is damaged: {cause}.': '保险库 {file} 已损坏：{cause}。',
  'it is cut short': '文件不完整',
  'it does not start as a vault does': '文件开头不是保险库格式',
  'its header fails its checksum': '文件头校验失败',
  'its content fails its integrity check': '内容完整性校验失败',
  'It was left as it is.': '文件未被改动。',
  'Restore it from a backup, or move it away to start again.': '请从备份恢复，或将其移走后重新开始。',
  '{file} needs a newer version of Sourcebay.': '{file} 需要更新版本的 Sourcebay。',
  '{file} cannot be read, and was left as it is.': '无法读取 {file}，文件未被改动。',
  'Correct it, or move it away to start afresh.': '请修正它，或将其移走后重新开始。',
  'Another Sourcebay process is holding {file}.': '另一个 Sourcebay 进程正在占用 {file}。',
  'Try again.': '请重试。',
} satisfies Phrasebook;
