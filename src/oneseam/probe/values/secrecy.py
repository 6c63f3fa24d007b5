"""What counts as a secret: a value under a telling name, or text of a telling shape."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

#: A shorter secret is hidden where it is named, but not looked for elsewhere: it would match anything.
MIN_LENGTH = 6
INNOCENT, SUSPECT, TELLING, PERSONAL = range(4)

_TELLING = (
    "password|passwd|passphrase|secret|credentials?|authorization|cookie|"
    "(?:api|access|secret|private|signing|encryption|session|license)_?key|"
    "(?:api|access|refresh|auth|bearer|session|csrf|oauth|bot)_?token"
)
_NAMES = {
    PERSONAL: r"(?:^|_)(?:ssn|cvv|cvc|iban|card_?number|pin_?code)$",
    TELLING: rf"(?:{_TELLING})s?(?:_?(?:\d|hash|confirm(?:ation)?|value|base))?$",
    SUSPECT: r"(?:^|_)(?:tokens?|jwt|auth|pwd|pass|pw|dsn)$",
}
#: Every name above holds one of these.
_SIGNS = "pass|pw|secret|cred|auth|cookie|key|token|jwt|dsn|ssn|cv|iban|card|pin"
_RESERVED_DOMAIN = r"(?i)(?:^|\.)(?:example\.(?:com|org|net)|example|test|invalid|localhost)$"
#: A cheap sign in the lowered text, and the pattern whose group is the secret.
_SHAPES = [
    ("://", r"://[^\s/:@\0]*:([^\s/@\0]{3,})@"),
    ("bearer ", r"(?i)bearer +((?=\S*\d)[\w.~+/=-]{8,}|[\w.~+/=-]{16,})"),
    ("basic ", r"(?i)authorization\W+basic +([\w+/=]{8,})"),
    ("private key", r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----(?:.{0,9000}?-----END [A-Z ]*-----|[^\0]*))"),
    ("eyj", r"(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    ("gh", r"(gh[pousr]_[A-Za-z0-9]{30,})"),
    ("github_pat_", r"(github_pat_\w{30,})"),
    ("glpat-", r"(glpat-[\w-]{20,})"),
    ("kia", r"(AKIA[A-Z0-9]{16})"),
    ("aiza", r"(AIza[\w-]{35})"),
    ("xox", r"(xox[abprs]-[\w-]{10,})"),
    ("k_", r"\b([sr]k_(?:live|test)_\w{10,})"),
    ("sk-", r"\b(sk-(?=[\w-]*\d)[\w-]{20,})"),
    ("pypi-", r"(pypi-[\w-]{50,})"),
]
#: As in `password=hunter22` and `"api_key": "abcdef"`, but not `password = read()`.
_ASSIGNED = r"""[:=](?:(?<==)|(?= ?["']) ?["'])(?=([^\s\0"'&;,<>(){}%$]{6,300}))"""
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"000000000")


def judge_name(name: str) -> int:
    if len(name) > 60 or not re.search(_SIGNS, name.lower()):
        return INNOCENT
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[-. ]", "_", name).lower()
    return next((verdict for verdict, pattern in _NAMES.items() if re.search(pattern, words)), INNOCENT)


def is_secret(text: str, verdict: int) -> bool:
    """Under a name such as `token`, only what looks like a key: a lexer's tokens are words and numbers."""
    if verdict != SUSPECT:
        return bool(text) and verdict != INNOCENT
    if not re.fullmatch(r"[\w.~+/=-]{12,}", text, re.ASCII) or text.startswith(("/", ".")):
        return False
    letters, digits = len(re.findall("[A-Za-z]", text)), len(re.findall("[0-9]", text))
    mixed_case = text not in (text.lower(), text.upper())
    return (letters > 2 and digits > 1) or (mixed_case and "-" in text)


def environment_secrets(environment: Mapping[str, str]) -> set[str]:
    found = set()
    for name, value in environment.items():
        verdict = judge_name(name)
        if verdict == INNOCENT and name.endswith("_KEY"):
            verdict = SUSPECT
        elif name.endswith("_TOKEN"):
            verdict = TELLING
        if name not in ("PWD", "OLDPWD") and is_secret(value, verdict):
            found.add(value)
    return found


def worth_hunting(secret: str) -> bool:
    """A test's `password="password"` gives nothing away, and would match every mention of the word."""
    return len(secret) >= MIN_LENGTH and not re.fullmatch(_TELLING, secret.lower())


def shaped_secrets(texts: Iterable[str]) -> set[str]:
    text = "\0".join(texts)
    lowered = text.lower()
    patterns = {pattern for sign, pattern in _SHAPES if sign in lowered}
    found = {secret for pattern in patterns for secret in re.findall(pattern, text)}
    for assigned in re.finditer(_ASSIGNED, text):
        name = text[max(assigned.start() - 20, 0) : assigned.start()].lower()
        if re.search(rf"(?:{_TELLING}|[?&]token)[\"']? ?\Z", name):
            found.add(assigned[1])
    if b"0000" in text.encode("ascii", "replace").translate(_DIGITS_AS_ZERO):
        found.update(_cards(text), _ibans(text))
    return found | set(emails(text))


def emails(text: str) -> Iterator[str]:
    # From each "@" outward: a pattern that starts with the local part would try every position.
    for domain in re.finditer(r"@((?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})\b", text):
        local = re.search(r"[\w.%+-]+\Z", text[max(domain.start() - 64, 0) : domain.start()])
        if local and not re.search(_RESERVED_DOMAIN, domain[1]):
            yield local[0] + domain[0]


def _cards(text: str) -> Iterator[str]:
    for card in re.findall(r"(?<![\w.])(?:4\d|5[1-5]|2[2-7]|3[47]|6[05])\d\d(?:[ -]?\d){11,12}(?!\w)", text):
        digits = [int(digit) for digit in reversed(card) if digit.isdigit()]
        if (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0:
            yield card


def _ibans(text: str) -> Iterator[str]:
    for iban in re.findall(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b", text, re.ASCII):
        compact = iban.replace(" ", "")
        number = "".join(str(int(character, 36)) for character in compact[4:] + compact[:4])
        if len(compact) >= 15 and int(number) % 97 == 1:
            yield iban
