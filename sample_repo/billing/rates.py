"""Tax rates and discount codes."""

from decimal import Decimal

TAX_RATES = {
    "DE": Decimal("0.19"),
    "FR": Decimal("0.20"),
    "CH": Decimal("0.081"),
    "US-OR": Decimal(0),
}
REDUCED_RATES = {"DE": Decimal("0.07"), "FR": Decimal("0.055")}
COUPONS = {"WELCOME": Decimal("0.10"), "PARTNER": Decimal("0.15")}


def to_decimal(value):
    # Older exports send floats, so go through str to keep 0.1 as 0.1.
    return Decimal(str(value or 0))
