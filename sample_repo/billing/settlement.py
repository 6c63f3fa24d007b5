"""The nightly batch: price each invoice, charge its account and apply any payment."""

from billing.accounts import Account
from billing.pricing import price_invoice
from billing.rates import to_decimal


def settle_batch(invoices, payments=None):
    accounts = {}
    rows = []
    for invoice in invoices:
        region = invoice.get("region", "DE")
        if invoice["account"] not in accounts:
            accounts[invoice["account"]] = Account(region)
        account = accounts[invoice["account"]]
        total = price_invoice(invoice, region)["total"]
        paid = to_decimal((payments or {}).get(invoice["number"]))
        if not account.charge(invoice["number"], total):
            status = "rejected"
        elif paid >= total:
            status = "paid"
        elif paid:
            status = "partial"
        else:
            status = "open"
        if paid and status != "rejected":
            account.pay(min(paid, total))
        rows.append(
            {"number": invoice["number"], "region": region, "total": total, "status": status}
        )
    return rows
