"""Chinese for the phrases that `Voice` is asked to say. A test finds any that is missing."""

_NAMES = {
    "commitment": "待办",
    "thought": "想法",
    "decision": "决定",
    "memory": "记忆",
    "question": "问题",
    "idea": "点子",
    "insight": "心得",
    "observation": "观察",
    "research": "待研究",
    "decision candidate": "待决定",
    "explored": "探索中",
    "converted": "已转为待办",
    "archived": "已归档",
    "active": "已生效",
    "candidate": "待确认",
    "superseded": "已被取代",
    "rejected": "已否决",
    "retracted": "已撤回",
    "risk": "有风险",
    "completed": "已完成",
    "cancelled": "已取消",
    "started": "进行中",
    "private": "私密",
    "stated by you": "你明确说过",
    "confirmed by you": "你已确认",
    "inferred from a decision": "由一项决定推断",
    "inferred from what you keep doing": "由你反复做的事推断",
    "pinned": "已置顶",
    "conflicts with {id}": "与 {id} 冲突",
    "inferred": "推断得出",
}

_TIMES = {
    "by {when}": "{when} 前",
    "from {when}": "{when} 起",
    "until {when}": "到 {when} 为止",
    "today": "今天",
    "tomorrow": "明天",
    "{n} days": "{n} 天",
    "{age} ago": "{age}前",
    "just now": "刚才",
    "The next is late too. To pass over all that are: aldus skip {id} --catch-up": (
        "下一次也已过期。全部跳过：aldus skip {id} --catch-up"
    ),
    "someday": "将来某天",
    "Missed since then, and passed over: {n}.": "其后错过的 {n} 次已跳过。",
    "{h}h": "{h}小时",
    "{h}h {m}m": "{h}小时{m}分",
    "{m}m": "{m}分钟",
    "{time} worked": "已投入{time}",
}

_RECEIPTS = {
    ", ": "、",
    "Filed {what}": "已记下 {what}",
    "Would file {what}": "将记下 {what}",
    "{n} commitments": "{n} 项待办",
    "{n} thoughts": "{n} 条想法",
    "{n} decisions": "{n} 项决定",
    "{n} memories": "{n} 条记忆",
    "Already filed": "已经记过",
    "Updated; `aldus undo` takes it back": "已更新；可用 `aldus undo` 撤销",
    "Would update": "将更新",
    "Sealed. It will be filed when the vault is next unlocked.": "已封存，下次解锁时归档。",
    "The text is kept, but the vault's key is missing. Run `aldus key recover`, and it will be filed.": (
        "内容已保存，但保险库的密钥丢失了。运行 `aldus key recover` 后即可归档。"
    ),
    "A dry run: nothing was kept.": "仅为预览，未保存任何内容。",
    "{state}: {why}": "{state}：{why}",
    "{name} is a new project.": "{name} 是新建的项目。",
    "{name} is back from the archive.": "{name} 已从归档中恢复。",
    "Filed as you corrected a similar text: aldus learned": "按你对类似内容的更正归类：aldus learned",
    "“{text}” was not read, and stays in the title.": "没有读懂“{text}”，已留在标题里。",
    "depends:{id} was not read: it names no open commitment of yours.": "没有读取 depends:{id}：没有这项未完成的待办。",
    "If it replaces {old}: aldus decision supersede {old} {new}": "若取代 {old}：aldus decision supersede {old} {new}",
    "Plans still use those days. An out-of-office event keeps them free.": (
        "计划仍会用到这些日子。日历里的休假日程可以把它们空出来。"
    ),
    "Started": "已开始",
    "Stopped": "已停止",
    "Done": "已完成",
    "Next": "下一次",
    "Skipped": "已跳过",
    "Dropped": "已放弃",
    "Edited": "已修改",
    "Nothing changed": "没有变化",
    "Moved": "已改期",
    "Snoozed": "已暂缓",
    "Reopened": "已重新打开",
    "Added a note to": "已添加备注",
    "Deleted; `aldus undo` takes it back": "已删除；可用 `aldus undo` 撤销",
    "It conflicts with {other}, “{text}”.": "它与 {other}“{text}”冲突。",
    "To replace that: aldus memory confirm {id}; to keep both, add --keep-both": (
        "取代旧记忆：aldus memory confirm {id}；两条都保留则加 --keep-both"
    ),
    "Not remembered, since you put {id} aside.": "未记住，因为你已搁置 {id}。",
    "In {name}, by memory {id}.": "依据记忆 {id} 归入 {name}。",
    "importance {n}": "重要度 {n}",
    "why: {reason}": "原因：{reason}",
}

_QUESTIONS = {
    "When you have a moment: aldus answer {id} CHOICE": "有空时请回答：aldus answer {id} 选项",
    "Is “{title}” a defect, a job or a note?": "“{title}”是缺陷、待办还是笔记？",
    "A defect to fix": "要修的缺陷",
    "A job to do": "要做的事",
    "Just a note": "只是笔记",
    "It is past midnight. Which day is “{title}” for?": "已过午夜。“{title}”是哪一天？",
    "No calendar has the date in “{title}”. Answer with the right one.": "“{title}”中的日期不存在。请回答正确的日期。",
    "No date": "不设日期",
    "Which commitment does “{title}” mean?": "“{title}”指哪一项待办？",
    "None of these": "都不是",
    "“{title}” has slipped {n} times. What now?": "“{title}”已顺延 {n} 次。怎么办？",
    "“{title}” was set for {when}. What became of it?": "“{title}”原定在 {when}。后来怎样了？",
    "Do it today": "今天做",
    "Move it to next week": "移到下周",
    "Move it to tomorrow": "移到明天",
    "Drop it": "不做了",
    "It is done": "已经做完",
    "Answered": "已回答",
    "Refiled": "已改类型",
    "Memories to confirm: aldus memory confirm ID, or reject ID": "待确认的记忆：aldus memory confirm ID，或 reject ID",
    "Nothing waits for you. See the day: aldus today": "没有等你处理的事。查看今天：aldus today",
}

_DAY = {
    "Now": "现在",
    "Timeline": "时间线",
    "Risks": "风险",
    "Unscheduled": "未排期",
    "Core: must happen": "核心：必须完成",
    "Optional: fits": "可选：排得下",
    "Deferred": "延后",
    "(no title)": "（无标题）",
    "All day: {titles}": "全天：{titles}",
    "{planned} planned of {capacity}": "已排 {planned}，可用 {capacity}",
    "  and more: aldus {command} --all": "  还有更多：aldus {command} --all",
    "  and {n} more: aldus {command} --all": "  还有 {n} 项：aldus {command} --all",
    "Nothing is open.": "没有未完成的事。",
    "All open work is snoozed or waiting.": "未完成的事都已暂缓或在等待。",
    "Add something: aldus capture TEXT": "记一件事：aldus capture 内容",
    "The day is full. Keep the gaps for rest.": "今天已排满，空档留着休息吧。",
    "Undated work sat for a whole day. No more is added until you finish something or run `aldus plan`.": (
        "没定日期的事已搁置一整天。完成一件事或运行 `aldus plan` 之前，不再添加。"
    ),
    "{n} questions wait: aldus inbox": "有 {n} 个问题待回答：aldus inbox",
    "The calendar {name} is a copy from {age} ago: aldus calendar refresh": (
        "日历 {name} 是{age}前的副本：aldus calendar refresh"
    ),
    "{n} actions wait: aldus approve": "有 {n} 个操作待批准：aldus approve",
    "Done unasked: {summary} (aldus revoke {ref})": "已自动执行：{summary}（aldus revoke {ref}）",
    "and {n} more: aldus approve --all": "还有 {n} 项：aldus approve --all",
    "snoozed until {when}": "暂缓到 {when}",
    "waits on {ids}": "等待 {ids}",
    "waits on {name} until {when}": "等 {name}，{when} 跟进",
}

_REASONS = {
    "; ": "；",
    "in {name}": "来自 {name}",
    "in {name}; blocks no time": "来自 {name}；不占时间",
    "you started it": "你已经开始了",
    "you started it; {time} so far": "你已经开始了，已投入{time}",
    "you set this time": "你定的时间",
    "{part} of {whole}": "共{whole}，今天{part}",
    "due {when}": "{when}到期",
    "was due {when}": "原定{when}到期",
    "set for {when}": "定在 {when}",
    "was set for {when}": "原定在 {when}",
    "nothing else is open": "没有别的事",
    "it unblocks {id}, which is needed by {when}": "{id} 在等它，须在{when}前完成",
    "it is next in line": "轮到它了",
    ", less {time} for other work": "，其中{time}要做别的有日期的事",
    "no slot": "未排上",
    "sized by the project's finished work": "时长参考了该项目已完成的事",
    "memory {id}": "记忆 {id}",
    "memory {id}: “{text}”": "记忆 {id}：“{text}”",
    "nothing else is open, but mind {memory}": "没有别的事，但请留意{memory}",
    "{id} is not for today, by {memory}": "{id} 今天不排，依据{memory}",
    "its slot is at {when}, and it can be done sooner": "排在 {when}，也可以提前做",
    "“{title}” is on until {when}": "“{title}”进行到 {when}",
    "due {when}, but waits on {id}, which starts {start}": "{when}到期，但在等 {id}，而它 {start} 才开始",
    "aldus move {blocker} today, or unblock {id}, or move {id} WHEN": (
        "aldus move {blocker} today，或 unblock {id}，或 move {id} 时间"
    ),
    "outside working hours": "现在不是工作时间",
    "fits the {time} before {when}": "{when} 之前的{time}正好够用",
    "follow up with {name}": "跟进 {name}",
    "it has slipped {n} times": "已顺延 {n} 次",
    "a small start to an open day": "今天还空着，先从小事开始",
    "you marked it important": "你标了重要",
    "important work waits on it": "有重要的事在等它",
    "other work waits on it": "有别的事在等它",
    "it serves one of your goals": "它关系到你的一个目标",
    "it continues {project}": "接着做 {project}",
    "you often take up such work at this hour": "你常在这个时间做这类事",
    "it has waited {n} days": "已经等了 {n} 天",
    "needs {time} by {when}, with {room} free": "{when}前需要{time}，只有{room}可用",
    "due {when}, but cannot start before {start}": "{when}到期，但 {start} 才能开始",
    "set for {when}, too late for its deadline": "定在 {when}，赶不上截止时间",
    "set for {when}, but still waits on {id}": "定在 {when}，但还在等 {id}",
    "set for {when}, which clashes with “{title}”": "定在 {when}，与“{title}”冲突",
    "aldus move {id} WHEN, or edit {id} --minutes LESS, or cancel {id}": (
        "aldus move {id} 时间，或 edit {id} --minutes 更短，或 cancel {id}"
    ),
    "aldus done {id}, or skip {id}, or move {id} WHEN": "aldus done {id}，或 skip {id}，或 move {id} 时间",
    "aldus move {id} WHEN, or done {id}, or cancel {id}": "aldus move {id} 时间，或 done {id}，或 cancel {id}",
}

_REMINDERS = {
    "Set for {when}: {title}": "定在{when}：{title}",
    "Was set for {when}: {title}": "原定{when}：{title}",
    "First: {title}": "先做：{title}",
    "Due {when}: {title}": "{when}到期：{title}",
    "Today: {n} planned, {risks} at risk.": "今天排了 {n} 项，{risks} 项有风险。",
    "private commitment {id}": "私密待办 {id}",
}

_LEARNING = {
    "Learned from {name}": "已从 {name} 学到",
    "Would learn from {name}": "将从 {name} 学到",
    "Earlier versions, now superseded": "已被取代的旧版本",
    "No longer in the file": "文件里已经没有",
    "No longer in the file that it came from.": "来源文件里已经没有这一条。",
    "Left as you have them": "保持你改过的样子",
    "Nothing has changed since {name} was learned.": "{name} 自上次学习后没有变化。",
    "Nothing new to file in {name}.": "{name} 里没有新内容可记。",
    "{n} passages": "{n} 段",
    "{count} read offline: {why}.": "{count}改为离线读取：{why}。",
    "Learn it again to retry.": "再学一次即可重试。",
    "Memories that failed the check: {n}. See them: aldus model withheld": "{n} 条记忆未通过核对：aldus model withheld",
    "That is enough for one go. Learn it again for the rest: {n} more.": "这次先到这里。再学一次可读其余 {n} 段。",
    "Confirm what should be remembered: aldus inbox. Or take it all back: aldus undo": (
        "确认要记住的内容：aldus inbox。全部撤销：aldus undo"
    ),
    "A dry run sends nothing, so this is the offline reading.": "试运行不发送任何内容，这是离线读取的结果。",
    "No file is learned yet. Try: aldus learn NOTES.md": "还没有学过文件。试试：aldus learn NOTES.md",
    "Which commitments from {name} are yours? Answer all, none, or numbers such as 1,3.": (
        "{name} 里的哪些待办是你的？回答“全部”、“都不要”或编号，如 1,3。"
    ),
    "All of them": "全部",
    "Answered. None of them is filed.": "已回答，一项也没有记。",
}

_MIRROR = {
    "{n} notes": "{n} 篇笔记",
    "{n} files": "{n} 个文件",
    "would write {files}": "将写入 {files}",
    "wrote {files}": "已写入 {files}",
    " and remove {n}": "，并删除 {n} 个",
    " and removed {n}": "，并删除了 {n} 个",
    "{notes} in {folder}; {work}.": "{folder} 中有 {notes}；{work}。",
    "{notes} in {folder}; nothing to write.": "{folder} 中有 {notes}；无需写入。",
    "new": "新增",
    "waits": "待确认",
    "edited": "已修改",
    "removed": "已移除",
    "unpinned": "已取消置顶",
    "both changed": "两边都改了",
    "put back": "已还原",
    "asks": "待确认",
    "From the folder": "来自文件夹",
    "Left as they are": "保持原样",
    "And {n} more: aldus mirror --json": "另有 {n} 项：aldus mirror --json",
    "No folder is mirrored. To start: aldus mirror DIR": "还没有镜像文件夹。开始：aldus mirror DIR",
    "Stopped mirroring to {folder}.": "已停止镜像到 {folder}。",
    "The notes stay there, not encrypted, and `aldus forget` no longer reaches them.": (
        "笔记仍留在那里，没有加密，`aldus forget` 也不再能删除它们。"
    ),
    "The notes in {folder} stay there, and are no longer kept current.": "{folder} 中的笔记仍在，但不再更新。",
    "The notes are not encrypted: whoever can read that folder can read them.": "笔记未加密：能读该文件夹就能看到。",
    "Notes that had gone all at once: {n}. They are written again; nothing is archived.": (
        "有 {n} 篇笔记同时消失，现已重新写入，没有归档任何内容。"
    ),
    "Only a note's body and a memory's pin can be changed there. For the rest: aldus edit ID": (
        "在那里只能改笔记正文和记忆的置顶。其余请用：aldus edit ID"
    ),
    "A dry run: nothing was changed.": "试运行：没有改动任何内容。",
    "What contradicts another memory waits for you: aldus inbox": "与其他记忆矛盾的内容等你处理：aldus inbox",
    "Both wordings are kept. Choose: aldus inbox": "两种写法都已保留。请选择：aldus inbox",
    "Nothing is archived until you agree: aldus approve for a memory, aldus inbox for the rest": (
        "你同意之前不会归档：记忆用 aldus approve，其余用 aldus inbox"
    ),
    "Each is a change of its own: aldus log, aldus undo": "每一项都是单独的改动：aldus log、aldus undo",
    "To take in your edits, run aldus mirror again; `aldus tick` does it too.": (
        "再运行一次 aldus mirror 即可读入你的修改；`aldus tick` 也会这样做。"
    ),
}

_PRIVACY = {
    "What seems to hold a credential would be private.": "像是含有密码或密钥的内容将设为私密。",
    "Private, since it seems to hold a credential: {ids}. If it need not be: aldus edit {id} --no-private": (
        "像是含有密码或密钥，已设为私密：{ids}。如无需保密：aldus edit {id} --no-private"
    ),
    "{id} says the same, and is now private too.": "{id} 是同一件事，现在也是私密的。",
    "Private too, since they hold the same words: {ids}": "含有相同内容，一并设为私密：{ids}",
    "No longer private either: {ids}": "一并取消私密：{ids}",
    "Passages skipped, since they seem to hold a credential: {n}.": "像是含有密码或密钥而跳过的段落：{n} 段。",
}

PHRASES = _PRIVACY | _MIRROR | _LEARNING | _NAMES | _TIMES | _RECEIPTS | _QUESTIONS | _DAY | _REASONS | _REMINDERS
