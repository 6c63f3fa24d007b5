import dataclasses
import datetime
import decimal
import enum
import random
import uuid


class Size(enum.Enum):
    SMALL = 1


@dataclasses.dataclass
class Line:
    price: decimal.Decimal
    tags: set


def f(line, n):
    line.tags.add(n)
    if n % 100 == 7:
        print("seven")
        raise ValueError(n)
    return line.price * n, Size.SMALL, random.random(), uuid.uuid4(), datetime.date.today(), [0.1] * (n % 9)


if __name__ == "__main__":
    for n in range(300):
        try:
            f(Line(decimal.Decimal("1.50"), {"a"}), n)
        except ValueError:
            continue
