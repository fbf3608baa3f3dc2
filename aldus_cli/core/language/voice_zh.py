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
    "you stated it": "你明确说过",
    "you confirmed it": "你已确认",
    "inferred": "推断得出",
    "from a decision": "来自一项决定",
}

_TIMES = {
    "by {when}": "{when} 前",
    "from {when}": "{when} 起",
    "until {when}": "到 {when} 为止",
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
    "A dry run: nothing was kept.": "仅为预览，未保存任何内容。",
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
    "No calendar has the date in “{title}”. When is it?": "“{title}”中的日期不存在。是哪一天？",
    "No date": "不设日期",
    "Which commitment does “{title}” mean?": "“{title}”指哪一项待办？",
    "None of these": "都不是",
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
    "  and {n} more: aldus today --all": "  还有 {n} 项：aldus today --all",
    "Nothing is open.": "没有未完成的事。",
    "Add something: aldus capture TEXT": "记一件事：aldus capture 内容",
    "you started it": "你已经开始了",
    "you set this time": "你定的时间",
    "was due {when}": "原定 {when} 前完成",
    "it is set for {when}": "定在 {when}",
    "its deadline, {when}, comes first": "截止时间 {when} 最近",
    "nothing more pressing is open": "没有更紧迫的事",
}

PHRASES = _NAMES | _TIMES | _RECEIPTS | _QUESTIONS | _DAY
