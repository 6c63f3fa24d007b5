"""What an invoice costs."""

from decimal import ROUND_HALF_UP, Decimal

from billing.rates import COUPONS, REDUCED_RATES, TAX_RATES, to_decimal

CENT = Decimal("0.01")


def price_invoice(invoice, region="DE"):
    customer = invoice.get("customer") or {}
    items = invoice.get("items") or []

    subtotal = Decimal(0)
    reduced = Decimal(0)
    for item in items:
        if item.get("cancelled"):
            continue
        amount = to_decimal(item["unit_price"]) * item.get("quantity", 1)
        subtotal += amount
        if item.get("category") in ("books", "food"):
            reduced += amount

    discount_rate = Decimal(0)
    if customer.get("tier") == "gold":
        discount_rate = Decimal("0.05")
        if subtotal >= 500:
            discount_rate = Decimal("0.08")
    for code in invoice.get("coupons") or []:
        if code in COUPONS and COUPONS[code] > discount_rate:
            discount_rate = COUPONS[code]

    discount = (subtotal * discount_rate).quantize(CENT, rounding=ROUND_HALF_UP)
    if customer.get("tax_exempt"):
        tax = Decimal(0)
    else:
        rate = TAX_RATES[region]
        full_tax = (subtotal - reduced) * rate + reduced * REDUCED_RATES.get(region, rate)
        tax = (full_tax * (1 - discount_rate)).quantize(CENT, rounding=ROUND_HALF_UP)

    # The portal hides the notes box for None, and shows it empty for [].
    notes = invoice.get("notes")
    if notes is not None:
        notes = [note.strip() for note in notes if note.strip()]
    return {
        "number": invoice["number"],
        "subtotal": subtotal,
        "discount": discount,
        "tax": tax,
        "total": subtotal - discount + tax,
        "notes": notes,
    }
