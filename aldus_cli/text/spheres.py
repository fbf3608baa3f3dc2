"""Whether a commitment belongs to work, to private life or to either."""

import re
from functools import cache

from aldus_cli.model.records import Commitment, HoursKind
from aldus_cli.text.stems import stem

# These keep a person well or housed, so they outweigh any word of work: "take pills before standup".
_VITAL = """meds medicine medication pill tablets vitamin insulin inhaler antibiotic dose prescription supplement
    rent mortgage 药 藥 维生素 胰岛素 房租 房贷 水费 电费 燃气费 话费 信用卡"""
_PERSONAL = """personal home house household family health life private doctor dentist gp therapy physio vet gym yoga
    pilates workout exercise jog swim meditate stretch walk mum mom dad mother father grandma grandpa wife husband kid
    child son daughter baby school daycare birthday anniversary wedding gift grocery shopping supermarket milk laundry
    dish bin trash garbage recycling vacuum cook dinner breakfast plant garden lawn dog cat haircut bill electricity
    utility landlord plumber passport church piano guitar duolingo floss diary pharmacy
    个人 家里 家庭 家务 生活 健康 医生 医院 牙医 体检 健身 瑜伽 跑步 游泳 锻炼 散步 冥想 妈 爸 奶奶 爷爷 老婆 老公
    孩子 儿子 女儿 学校 幼儿园 生日 纪念日 礼物 买菜 超市 牛奶 洗衣 洗碗 垃圾 打扫 做饭 晚饭 浇花 遛狗
    猫 理发 账单 缴费 房东 护照 日记"""
_WORK = """work job office client customer colleague boss manager team standup scrum sprint retro meeting sync 1:1
    report timesheet invoice payroll expense deck slide presentation proposal contract roadmap okr kpi metric dashboard
    backlog ticket jira slack inbox deploy release bug pr code oncall interview hiring stakeholder status agenda
    newsletter forecast sales crm triage
    工作 公司 上班 客户 同事 老板 经理 团队 站会 例会 周会 晨会 会议 开会 周报 日报 月报 报告 汇报 工时 发票 报销
    方案 合同 需求 项目 上线 部署 发布 代码 评审 面试 值班 打卡"""


def hours_of(commitment: Commitment) -> HoursKind:
    """What the user set, or else what its words, tags and project suggest. In doubt it is `ANY`."""
    if commitment.hours:
        return commitment.hours
    title, labels = commitment.title[:300], " ".join((commitment.project or "", *commitment.tags))
    if _count(_VITAL, title):
        return HoursKind.PERSONAL
    for text in (labels, title):
        if lean := _count(_WORK, text) - _count(_PERSONAL, text):
            return HoursKind.WORK if lean > 0 else HoursKind.PERSONAL
    return HoursKind.ANY


def _count(listed: str, text: str) -> int:
    stems, chinese = _terms(listed)
    said = re.findall(r"1:1|[a-z]+", re.sub(r"\b(stand|on)-(up|call)", r"\1\2", text.lower()))
    # "Work on the novel" and "work out" say nothing of a job.
    said = said[1:] if said[:1] == ["work"] and said[1:2] in (["on"], ["out"]) else said
    return len(stems.intersection(map(stem, said))) + sum(term in text for term in chinese)


@cache
def _terms(listed: str) -> tuple[frozenset[str], tuple[str, ...]]:
    words = listed.split()
    return frozenset(stem(word) for word in words if word.isascii()), tuple(w for w in words if not w.isascii())
