"""The Chinese grammar. Traditional characters are read as their simplified forms."""

from collections.abc import Iterator
from functools import cache

from aldus_cli.model.times import TimeMention
from aldus_cli.text.dates import digits
from aldus_cli.text.dates.chart import Column, Entry, Grammar, Tokens
from aldus_cli.text.dates.chinese import clocks, dates, numbers, repeats, roles
from aldus_cli.text.dates.mentions import Candidate, Value, candidates, choose
from aldus_cli.text.dates.values import Context

_PAIRS = """後后 週周 禮礼 個个 這这 點点 時时 鐘钟 鍾钟 號号 兩两 來来 內内 間间 從从 當当 過过 現现 節节
    農农 曆历 歷历 陰阴 陽阳 臘腊 聖圣 誕诞 國国 慶庆 勞劳 動动 婦妇 兒儿 親亲 師师 萬万 復复 雙双 樹树
    軍军 黨党 驚惊 蟄蛰 穀谷 滿满 種种 處处 龍龙 頭头 幾几 數数 約约 遲迟 於于 為为 開开 結结 終终 續续
    裡里 裏里 還还 會会 議议 計计 預预 費费 飯饭 樓楼 線线 門门 見见 報报 發发 單单 氣气 說说 證证 業业
    東东 倫伦 紐纽 長长 週周 餘余 隻只 邊边 臺台 麼么 趕赶 馬马 護护 讀读 書书 環环 員员 齋斋 獨独 總总
    閏闰 爲为 務务 並并 麵面 條条 塊块 歲岁 遊游 飛飞 帳账 據据 劃划 際际"""
_SIMPLIFIED = {ord(pair[0]): ord(pair[1]) for pair in _PAIRS.split()}
_LEANS = {
    "晚饭": "pm",
    "晚餐": "pm",
    "电影": "pm",
    "睡觉": "pm",
    "起床": "am",
    "早饭": "am",
    "早餐": "am",
    "叫醒": "am",
}
_LEAN_REACH = range(-10, 8)


def find(text: str, context: Context) -> list[TimeMention]:
    tokens = Tokens(text, _SIMPLIFIED)
    return list(choose(tokens, _candidates(tokens, context), roles.judge, context))


def whole(text: str, context: Context) -> list[tuple[Value, str]]:
    tokens = Tokens(text, _SIMPLIFIED)
    tied = ((value, roles.tied(tokens, start, stop, 0)) for start, stop, value in _candidates(tokens, context))
    return [(value, setting.bond) for value, setting in tied if (setting.start, setting.stop) == (0, len(tokens))]


@cache
def _grammar() -> Grammar:
    grammar = Grammar(space="")
    for module in (numbers, dates, clocks, repeats):
        module.teach(grammar)
    return grammar


def _candidates(tokens: Tokens, context: Context) -> list[Candidate]:
    found = columns(_grammar(), tokens, context)
    return candidates(found, lambda start, stop, _: "之间" not in "".join(tokens.words[stop : stop + 2]))


def columns(grammar: Grammar, tokens: Tokens, context: Context) -> Iterator[tuple[int, Column]]:
    return grammar.parse(_seeds(grammar, tokens, context))


def _seeds(grammar: Grammar, tokens: Tokens, context: Context) -> Iterator[tuple[int, list[Entry], Context]]:
    words = tokens.words
    pairs = enumerate(map(str.__add__, words, words[1:]))
    leans = {at + step: _LEANS[pair] for at, pair in pairs if pair in _LEANS for step in _LEAN_REACH}
    for at in reversed(range(len(words))):
        word = words[at]
        entries = grammar.phrases_at(words, at, word) if grammar.knows(word) else []
        if "0" <= word[0] <= "9":
            entries += [(symbol, at + 1, value) for symbol, value in digits.readings(context, word)]
        elif word in numbers.NUMERALS:
            entries += numbers.numerals_at(words, at, context)
        if entries:
            yield at, entries, context._replace(lean=leans[at]) if at in leans else context
