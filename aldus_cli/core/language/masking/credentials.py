"""Whether a text holds a credential or a private key. Such a text is never sent, masked or not."""

import re
import unicodedata

from aldus_cli.core.language.masking.vocabulary import Kind, is_ordinary, kind_of

_TOKEN = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|BEGIN SSH2 ENCRYPTED PRIVATE|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1\w{20}"
    r"|b3BlbnNzaC1rZXktdj|hooks\.slack\.com/services/\w{6}|discord(?:app)?\.com/api/webhooks/\d|otpauth://\w"
    r"|(?<![A-Za-z0-9])(?:(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|hf_"
    r"|npm_|pypi-"
    r"|dop_v1_|shp(?:at|ss)_|gsk_|xai-|hvs\.|SG\.|ya29\.|GOCSPX-|lin_api_|dckr_pat_|tskey-)"
    r"(?=[\w-]{0,60}[\dA-Z])[\w.-]{16}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30}|SK[0-9a-f]{32}|\d{8,10}:AA[\w-]{30}|[xyz]prv\w{60}"
    r"|(?<![_-])eyJ[\w-]{8,4000}+\.[\w-]{8,4000}+\.)",
    re.ASCII,
)
_IN_USE = re.compile(
    r"://[^\s/:@]{0,100}+:(?![$<{*])[^\s/@]{1,200}+@|\bbearer +(?=[\w.~+/-]{0,60}\d|[\w.~+/-]{24})[\w.~+/-]{8}"
    r"|\bauthorization: ?(?:basic|token) [\w+/]{8}|[?&](?:\w{0,12}_)?(?:token|key|apikey|secret|sig"
    r"|signature)=[\w%.-]{12}"
    r"|\bcurl\b[^\n]{0,100} (?:-u|--user) [\w.@-]{1,50}:[^\s$]|\bmysql\b[^\n]{0,80} -p[^\s$]{4}|\bsshpass -p ?\S",
    re.IGNORECASE | re.ASCII,
)
_CODE = re.compile(
    r"(?:(?<![a-z])(?:pin|passcode|cvv|cvc|otp|puk|combo|combination|code(?= (?:for|to) )|(?:door|gate|alarm|safe|lock"
    r"|lockbox|garage|access|security|entry|backup|recovery|verification|2fa|unlock|keypad) codes?)(?![a-z])"
    r"|验证码|口令|密码)(?: code| number|码)?"
    r"(?:(?: (?:for|to|on|of)(?: [a-z']{1,15}){1,4}?)?(?: (?:is|was|are)(?: now)?|:)|(?: changed| set| reset)? to)?"
    r"[ :=是为#]{0,4}(?:\d{3,10}|\d\d(?:[- ]\d\d){2})(?![a-z\d/:]|-\d\d-\d\d\b)",
    re.IGNORECASE | re.ASCII,
)
_LABELLED = re.compile(
    r"(?<![a-z])(?:(?P<word>pass(?:word|wd|phrase|code)|pwd?|p/w)|pass|(?:api|secret|access|private|licen[cs]e"
    r"|encryption|wifi|wpa)"
    r"[ _-]?key|secret|token|credentials|creds|login)(?![a-z])(?:_[a-z_]{1,20})?[\"']?"
    r"(?P<link>(?: (?:for|to|on|of|at)(?: [\w.'@-]{1,30}){1,4}?)?(?: ?(?:[:=]>?|->)| (?:is|was)(?: now| still)?:?(?= ))"
    r"|(?: (?:changed|set|reset))? to(?= )|(?= ))\s{0,4}(?=(?P<value>\S{1,100})(?P<rest>[^\n.,;]{0,40}))",
    re.IGNORECASE | re.ASCII,
)
_CHINESE = re.compile(
    r"(?:密码|密碼|口令|密钥|秘钥|私钥|令牌)(?:(?:就?是|改成了?|改为|设为|设置为|为|[:=])[: ]{0,2}[!-~]{4}| ?"
    r"(?=[!-~]{0,20}\d)[!-~]{6})"
)
_KEY_NEARBY = re.compile(
    r"(?i:(?<![a-z])(?:key|token|secret|2fa|totp)(?![a-z])|accountkey|密钥|令牌)[^\n]{0,30}?(?<![\w/+.-])"
    r"(?:(?=[a-zA-Z/+_-]{0,30}\d)(?=[\w/+-]{0,30}[A-Z]|\w{32}\b)[\w/+-]{20}|(?:[A-Z\d]{4,5}-){3}[A-Z\d]{4})"
    r"|(?i:(?:recovery|backup) codes?)[^\n]{0,25}?\b(?=[A-Za-z-]{0,9}\d)"
    r"[A-Za-z\d]{4,6}[- ](?=[a-z]{0,5}[A-Z\d])\w{4,6}\b(?!-\d\d\b)",
    re.ASCII,
)
_PASSWORD_NEARBY = re.compile(
    r"(?:\b(?:pass(?:word|phrase|code)|pwd?|log ?in|creds|credentials)\b|密码)(?=([^\n]{0,50}))",
    re.IGNORECASE | re.ASCII,
)
_ABOUT_ONE = frozenset(
    "wrong weak strong incorrect invalid expired required optional "
    "missing empty blank same different long short secure "
    "insecure safe unknown correct broken old new saved stored written reset changed none null true false str string "
    "tbd todo redacted hidden due fine bad good important case-sensitive 1password lastpass bitwarden keepass".split()
)
_RECOVERY = re.compile(r"(?<![0-9a-z])(?:[0-9a-z]{4}[\s\u2010-\u2015-]{1,3}){13}[0-9a-z]{4}(?![0-9a-z])", re.IGNORECASE)
_RECOVERY_JOINED = re.compile(r"\b(?=[0-9A-F]{0,55}[G-Z])[0-9A-HJKMNP-TV-Z]{56}\b", re.ASCII)
_SEED_CUE = re.compile(
    r"\b(?:seed(?= ?[:=]| is)|mnemonic|(?:seed|recovery|backup|wallet|secret) (?:phrase|words))\b|助记词", re.IGNORECASE
)
_SEED = re.compile(r"\b(?:[a-z]{3,8}\b[\s,]{0,3}(?:\d{1,2}[.)] ?)?){12,}+")


def holds_secret(text: str) -> bool:
    text = unicodedata.normalize("NFKC", text)
    if any(pattern.search(text) for pattern in (_TOKEN, _IN_USE, _CODE, _CHINESE, _RECOVERY_JOINED)):
        return True
    if _KEY_NEARBY.search(text) or any(map(_gives_password, _PASSWORD_NEARBY.finditer(text))):
        return True
    return any(map(_gives_value, _LABELLED.finditer(text))) or _has_recovery_code(text) or _has_seed(text)


def _gives_value(match: re.Match[str]) -> bool:
    """Tells "password is hunter2" from "password is in the drawer"."""
    value, link = match["value"].rstrip(".,;:!?)"), match["link"].strip()
    bare = value.strip("\"'`“”‘’")
    remark = bare.lower() in _ABOUT_ONE and not (link == ":" and len(match["rest"].split()) > 2)
    if len(bare) < 3 or remark or re.match(r"[<{\[*]|\$[{(A-Z]|os\.|https?:|\d{4}-\d\d-\d\d", bare):
        return False
    odd = bool(re.search(r"[\d!@#$%^&*+]|[a-z][A-Z]", bare)) and not re.fullmatch(
        r"\d{1,4}(?:[ap]m|st|nd|rd|th|:\d\d)", bare
    )
    if not match["word"]:
        paired = link != "" and match["rest"].startswith((" /", " :"))
        return paired or (odd and len(bare) >= (6 if link else 16)) or (link == "=" and len(bare) >= 8)
    if link in ("", "to") or link.endswith(" to"):
        return (odd and len(bare) >= 6) or bare != value
    return odd or bare != value or link.endswith("=") or _is_chosen_word(bare.lower(), match["rest"], link)


def _gives_password(match: re.Match[str]) -> bool:
    """However the sentence runs, a word of letters and digits soon after "password" is likely to be it."""
    words = (word.strip(".,;:()\"'") for word in re.findall(r"[!-~]{8,}", match[1]))
    mixed = (word for word in words if re.search(r"[A-Za-z]{3}.*\d|\d.*[a-z]{4}", word))
    plain = r"://|@.*\.|\.[a-z]{2,4}$|^[A-Z]+-\d+$|^[\da-f]+$|^1password|^\d+-[a-z]+$"
    return any(len(word) >= 8 and not re.search(plain, word, re.IGNORECASE) for word in mixed)


def _is_chosen_word(word: str, rest: str, link: str) -> bool:
    if kind_of(word) is Kind.GRAMMAR or (word.endswith(("ed", "ing", "ly")) and is_ordinary(word)):
        return False
    following = rest.lower().split()
    return (
        not is_ordinary(word)
        or not following
        or following[0] in ("and", "for", "if", "but", "-")
        or ((link.endswith(":") or len(following) > 1) and all(kind_of(each) is not Kind.GRAMMAR for each in following))
    )


def _has_recovery_code(text: str) -> bool:
    """Fourteen groups of four. With a typing mistake it is still nearly the key, so the checksum is not asked."""
    return any(
        match[0].count("-") == 13 or sum(map(str.isdigit, match[0])) in range(5, 45)
        for match in _RECOVERY.finditer(text)
    )


def _has_seed(text: str) -> bool:
    """Twelve short words with no grammar among them, after a word that says so or with no plural or tense."""
    cued = bool(_SEED_CUE.search(text))
    for match in _SEED.finditer(text):
        words = re.findall(r"[a-z]+", match[0])
        loose = [kind_of(word) is not Kind.GRAMMAR for word in words]
        if cued and any(sum(loose[start : start + 12]) >= 9 for start in range(len(words) - 11)):
            return True
        bare = not any(re.search(r"[^su]s$|...ed$", word) for word in words) and "," not in match[0]
        if len(words) in (12, 15, 18, 21, 24) and bare and sum(loose) >= len(words) * 0.9:
            return True
    return False
