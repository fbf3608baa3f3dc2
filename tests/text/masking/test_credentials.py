import pytest

from aldus_cli.store.keys.recovery import code_of
from aldus_cli.text.credentials import credentials_in
from aldus_cli.text.masking import holds_secret

FILL = "a1B2c3D4" * 5
CODE = code_of(bytes(range(32)))
SEED = "ladder orbit velvet canyon pepper tunnel marble fossil anchor ribbon walnut cactus"


@pytest.mark.parametrize(
    "text",
    [
        *("-----BEGIN " + kind + "PRIVATE KEY-----" for kind in ("", "RSA ", "OPENSSH ", "PGP ")),
        *("use " + prefix + FILL for prefix in ("sk" + "-", "gh" + "p_", "xo" + "xb-", "AI" + "za", "Bearer ")),
        "AK" + "IA" + "Q" * 16,
        "ey" + "J" + FILL + "." + FILL + "." + FILL,
        "postgres://app:" + "pw@db.example/main",
        "the wifi password is sunflower",
        "password for the router is Tr0ub4dor",
        "Password: correct horse battery staple",
        "DB_PASSWORD=" + "swordfish",
        '{"api_key": "' + FILL + '"}',
        "netflix pw hunter22",
        "changed the password to Blue42sky",
        "my PIN is 4821",
        "door code 7731",
        "the code for the side gate is 7731",
        "router login admin / Kettle88pot",
        "new password, do not lose it: Maple7tree",
        "the staging key we use: " + FILL,
        "backup codes 4821-9930 7712-0045",
        "密码是abc123",
        "银行卡密码：８８４４２１",
        "garage door 4821",
        "sudo pw is correct horse battery staple",
        "root:toor123",
        "Xk9#mP$2vL",
        "4821 is the door code",
        "changed my PIN to 9911",
        "bike lock combination is 12-34-56",
        "entry code: 66A12",
        "to get in press 4490#",
        "Password for the PDF is my birthday backwards, 09917021",
        "Hunter2! is my gmail password",
        "guest network key is coffeeandcake",
        "wifi password:\n- marmalade",
        "门禁 8821",
        "密码是八八四四二一",
        "保險箱的密碼為 3579",
        CODE,
        "keep " + CODE.lower().replace("-", " "),
        CODE.replace("-", ""),
        SEED,
        "Seed phrase: " + SEED.replace(" ", ", "),
    ],
)
def test_a_secret(text):
    assert holds_secret(text)


@pytest.mark.parametrize(
    "text",
    [
        "change the wifi password",
        "the password is in the drawer",
        "my password is too weak",
        "password is expired",
        "reset password tomorrow 10am",
        "password: ask Dana for it",
        "revert " + "3f2a9c1d" * 5,
        "id 123e4567-e89b-12d3-a456-426614174000",
        "pin the message by 2026-03-13",
        "rotate the API key on Friday",
        "the secret is patience",
        "export TOKEN=$GITHUB_TOKEN",
        "https://example.com:8080/a@b",
        "-----BEGIN PUBLIC KEY-----",
        "buy seed, milk, eggs, bread, butter, cheese, apples, rice, pasta, onions, garlic, lemons",
        "pin 100 flyers to the board",
        "zip code is 94110",
        "review code for ticket 4821",
        "the invoice for the new gate is 3200",
        "set alarm for 0630",
        "The password is mandatory",
        "Reset password: call IT desk",
        "change password for server01prod",
        "password prompt appears twice, see issue 5120",
        "token limit is 128000",
        "merge key rotation in feature/JIRA-123-rotate-keys-now",
        "密码2026年到期",
        "密码在1Password里",
        "记得改密码",
        "密码是什么",
    ],
)
def test_no_secret(text):
    assert not holds_secret(text)


@pytest.mark.parametrize("number", ["4111 1111 1111 1111", "5555555555554444", "371449635398431", "3782 822463 10005"])
def test_a_card_is_a_credential_that_masking_deals_with(number):
    assert [one.value for one in credentials_in(f"pay with {number}")] == [number]
    assert not holds_secret(f"pay with {number}")
    assert not credentials_in(f"order {number} has shipped")
