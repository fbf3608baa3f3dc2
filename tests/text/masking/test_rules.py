import pytest

from aldus_cli.text.masking import Masker, Name, names_in

# What is to be masked stands between braces.
MARKED = {
    "email": ["write to {jo.o'neil+x@mail.example.co.uk}.", "发到{li@example.cn}吧", "{jo [at] example [dot] com}"],
    "url": [
        "see {https://example.com/a?b=1}.",
        "({www.example.org})",
        "renew {example.io} today",
        "打开{example.cn}看看",
    ],
    "ip": ["ssh to {192.0.2.7}.", "{2001:db8::8a2e:370:7334} is down", "open {192.0.2.1:8080}"],
    "phone": [
        "ring {+44 (0)20 7946 0958} at 15:00",
        "{(555) 010-9999 x12}",
        "on 2026-03-13 {555-0199}",
        "{01.99.00.12.34}",
        "电话{13800138000}",
        "{07700 900123} 3pm",
    ],
    "card": ["{4111 1111 1111 1111} exp 03/28", "card ending in {4242}"],
    "account": ["{GB82 WEST 1234 5698 7654 32} by Friday", "{de89370400440532013000}", "sort code {12-34-56}"],
    "id": ["{078-05-1120}", "passport no. {X12345}", "身份证{11010519491231002X}", "{QQ 12 34 56 C}"],
    "number": [
        "garage door {4821}",
        "garage door {2019} on 3 May",
        "the gate takes {48 21}, the shed {4-8-2-1}",
        "车库{４８２１}，大门{四八二一}",
        "door {4821} second floor, 车库{7730}周五换",
        "dial {one one four seven}",
    ],
    "code": [
        "{root:toor123}",
        "use {Xk9#mP$2vL}.",
        "try {P@ssw0rd#1}, {hunter2!} or {Secret$2024}",
        "({zxcvbnm}) and {hTkLwQzB}",
        "试试{ｔｏｏｒ１２３}吧",
        "commit {3f2a9c1d}",
    ],
    "secret": [
        "sudo pw is {correct horse battery staple}",
        "change the passphrase to {blue moon} by Friday",
        "pw for the nas: {red, green, blue}. Ring the bank",
        "wifi password {sunshine}",
        "{sunshine} is the wifi password",
        "密码是{芝麻开门}，周五改",
    ],
    "money": [
        "{$4,000}, {4k euros} or {EUR 1.200,50}",
        "一共{三万元}",
        "{twenty five quid}",
        "rent is {1400}",
        "{3.5万元}",
    ],
    "address": [
        "go to {221B Baker Street} at 5",
        "{14 elm road}",
        "{9 Oak Ave, Springfield, IL 62704}",
        "{Lindenstraße 12}",
        "寄到{北京市朝阳区建国路88号3号楼}",
        "{PO Box 12}",
    ],
    "organisation": [
        "Invoice {Quorvex Ltd} today",
        "She works at {Brindlex}",
        "去{星河科技有限公司}面试",
        "cancel {netflix}",
    ],
    "person": [
        "call {priya} re lease",
        "{Tomasz} needs the deck",
        "Email {Dana}'s landlord",
        "Ask {Mark} to mark the papers",
        "ask {bill} about the bill",
        "{Will} said yes",
        "{Grace} moved the meeting",
        "{rose} needs the keys",
        "see Dr. {Young} on Friday",
        "lunch w {oyelaran} tmrw",
        "Thank {Ludwig van der Berg} and {Siobhán O'Keeffe}",
        "{Anna-Lena J. Krüger} signed",
        "ping {@dk_42}",
        "提醒{小王}和{老李}",
        "{张总}说周五开会",
        "给{王老师}打电话",
        "明天跟{陈晓明}吃饭",
        "{欧阳娜}下周来",
        "约{priya}吃饭",
    ],
}
READABLE = [
    "Send the report by 2026-03-13, or 13/03/2026 15:00, or 13.03.2026",
    "Book it for May, from 9.30-10.30 or 0900-1700, for 90 minutes",
    "Renew between 2026-03-13 2026-03-20 and March 3 2027",
    "Buy 12 eggs and 250 g of flour. Will do it on Friday",
    "Mark the essays. Declutter the garage. Organise the neighbours",
    "Fix main.py in v2.3.1",
    "Asked Wednesday 2026-03-11 10:00, due 2026-03-13T15:00:00+01:00",
    "Since 2019 we walk 12000 steps or 10km at 0630 on 12-14 May, for 1h30m",
    "Reset the password for the bank and try a password manager with 2FA",
    "2027年3月15日跑5000米，记得修改密码",
    "it is a 3 hour drive with 2 cars on the road",
    "shedule the onboarding webinar asap, lunch@1pm",
    "周五下午三点开会，下周一交周报",
    "买一张高铁票，谢谢，马上写方案",
    "三个小时后一块去银行",
]


@pytest.mark.parametrize(("type", "marked"), [(type, text) for type, texts in MARKED.items() for text in texts])
def test_masks(type, marked):
    masker = Masker(3)
    masker.mask(marked.replace("{", "").replace("}", ""))
    wanted = [(type, piece.partition("}")[0]) for piece in marked.split("{")[1:]]
    assert [(each.type, each.value) for each in masker.replaced] == wanted


@pytest.mark.parametrize("text", READABLE)
def test_stays_readable(text):
    assert Masker(3).mask(text) == text


def test_names_in_gives_the_sure_ones_once():
    text = "Ask Dana Okafor about Quorvex Ltd, then call priya. 张总同意了. Tell Dana Okafor"
    assert names_in(text) == [
        Name("person", "Dana Okafor"),
        Name("organisation", "Quorvex Ltd"),
        Name("person", "priya"),
        Name("person", "张总"),
    ]


@pytest.mark.parametrize("text", [*READABLE, "Ask Will about the Budget", "try frobnix", "mail dana@example.com"])
def test_names_in_leaves_the_doubtful(text):
    assert names_in(text) == []
