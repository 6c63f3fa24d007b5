"""A customer's running balance."""

from decimal import Decimal

from billing.pricing import price_invoice


class Account:
    def __init__(self, region, credit_limit="1000"):
        self.region = region
        self.credit_limit = Decimal(credit_limit)
        self.balance = Decimal(0)
        self.history = []
        self.on_hold = False

    def quote(self, invoice):
        return price_invoice(invoice, self.region)["total"]

    def charge(self, number, amount):
        if self.on_hold or self.balance + amount > self.credit_limit:
            self.on_hold = True
            self.history.append(("refused", number, amount))
            return False
        self.balance += amount
        self.history.append(("charged", number, amount))
        return True

    def pay(self, amount):
        self.balance -= amount
        self.history.append(("paid", None, amount))
        if self.balance <= self.credit_limit / 2:
            self.on_hold = False
