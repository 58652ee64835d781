/** Most tools are described in English, whatever the language of the request. The format is described in thesaurus.ts. */
export const CHINESE_WORDS = `
创建, 新建, 建立, 生成, 新增, 建 > create new generate 创建
添加, 增加, 加上, 追加, 插入, 加 > add append create 添加
读取, 查看, 获取, 显示, 看看, 读, 看 > get read retrieve list 获取 查询
列出, 列表, 哪些, 所有, 全部 > list all
搜索, 查找, 查询, 搜, 找, 查 > search find query 搜索 查询 搜
修改, 更新, 编辑, 更改, 设置, 替换, 改 > update edit patch set 修改 更新
删除, 移除, 删掉, 去掉, 清除, 删, 忘记, 忘掉 > delete remove 删除
保存, 写入, 存, 写 > write save
移动, 重命名, 改名, 移到 > move rename
复制, 克隆 > copy fork
发送, 发布, 发 > send post
上传, 附件 > upload attachment
下载, 导出 > download export
运行, 执行 > run execute evaluate
打开, 启动, 开始 > open start launch navigate
关闭, 停止, 结束, 取消, 退出, 关掉 > close stop cancel
暂停 > pause
恢复, 回滚, 撤销 > restore rollback undo
安装 > install
卸载 > uninstall
部署, 上线 > deploy apply
等待, 等到 > wait
选择, 切换 > select switch
压缩 > compress
分析, 审计 > analyze audit
模拟 > emulate simulate
模拟器 > simulator
详情, 信息, 详细 > details info 详细
状态 > status
大小, 尺寸 > size resize
内容, 文本, 文字 > content text
文件 > file
文件夹, 目录 > directory
图片, 照片, 图像 > image
截图, 截屏 > screenshot
视频, 录屏, 录制 > video record
仓库, 代码库 > repository
代码 > code
脚本 > script
分支 > branch
提交 > commit submit push
合并 > merge
请求 > request
拉取请求, 合并请求 > pull
问题, 工单, 缺陷 > issue
评审, 审查, 审核, 批准 > review approve
评论, 回复, 留言 > comment reply
版本 > release version
历史 > history
网页, 页面, 网站, 标签页 > page browser tab
浏览器 > browser
网址, 链接, 访问, 跳转 > url navigate link
返回, 后退 > back
刷新 > reload
点击, 单击, 按钮 > click tap
输入, 填写 > type fill
表单 > form
按键, 键盘, 回车, 快捷键 > key keyboard
悬停 > hover
拖动, 拖拽 > drag
滑动, 滚动 > swipe scroll
弹窗, 对话框 > dialog
下拉 > dropdown
窗口 > window
样式 > css style
控制台 > console
日志 > log
错误, 报错 > error console
网络, 接口 > network api
性能 > performance
内存 > heap memory
记住, 记忆, 记得, 知识 > knowledge memory
关系, 关联 > relation association
文档, 笔记 > document page note
数据库 > database
表格, 表 > table
记录 > record
字段, 属性 > field property
消息 > message
邮件 > email
频道, 群 > channel
通知 > notification
日程, 日历, 会议 > calendar event
任务, 待办 > task
项目 > project
标签 > tag label
用户, 成员, 同事 > user member
团队, 组织 > team organization
客户, 联系人 > customer contact
权限 > permission
配置 > configuration
环境变量 > environment
费用, 价格, 多少钱, 账单 > cost price billing
订单 > order
支付, 付款 > payment
退款 > refund
图表, 画, 绘制 > chart diagram
饼图 > pie
折线, 趋势 > line trend
柱状, 条形 > column bar
流程 > flow workflow
天气, 下雨, 气温, 温度, 下雪 > 天气 weather
路线, 怎么走, 导航 > 路径 directions route
开车, 驾车, 自驾, 打车 > 驾车 driving
走路, 步行 > 步行 walking
骑车, 自行车, 骑行, 单车 > 骑行 bicycling
地铁, 公交, 换乘 > 公交 transit
附近, 周边, 周围 > 周边 nearby around
多远, 距离 > 距离 distance
地址, 位置, 地点, 地方 > 地址 address location place
坐标, 经纬度 > 坐标 coordinates
`;
