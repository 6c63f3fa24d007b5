"""Totals by region, for the monthly report."""

from decimal import ROUND_HALF_UP, Decimal


def region_totals(rows, options=None):
    options = options or {}
    share = Decimal(options.get("commission", "0.025"))
    totals = {}
    for row in rows:
        if row["status"] == "rejected":
            continue
        entry = totals.setdefault(row["region"], {"invoices": 0, "gross": 0, "commission": 0})
        entry["invoices"] += 1
        entry["gross"] += row["total"]
        if row["status"] == "paid":
            fee = (row["total"] * share).quantize(Decimal("0.01"), rounding=ROUND_HALF_UP)
            entry["commission"] += fee

    result = []
    for region, entry in totals.items():
        mean = entry["gross"] / entry["invoices"]
        average = mean.quantize(Decimal("0.01"), rounding=ROUND_HALF_UP)
        result.append({"region": region, **entry, "average": average})
    # Finance's import wants the largest first; nobody else sets this.
    if options.get("_legacy_order"):
        result.sort(key=lambda line: line["gross"], reverse=True)
    else:
        result.sort(key=lambda line: line["region"])
    return result
