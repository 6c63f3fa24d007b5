import tempfile
import unittest
from decimal import Decimal

from billing.accounts import Account
from billing.pricing import price_invoice
from billing.reports import write_report
from billing.settlement import settle_batch

DESK = {"unit_price": "249.50", "quantity": 2}
LAMP = {"unit_price": 19.99}
ATLAS = {"unit_price": "12.25", "quantity": 2, "category": "books"}
GOLD = {"tier": "gold"}

INVOICES = [
    {"number": 101, "account": "A1", "items": [LAMP]},
    {"number": 102, "account": "A1", "items": [DESK, LAMP], "customer": GOLD, "notes": []},
    {"number": 103, "account": "A2", "items": [ATLAS], "coupons": ["WELCOME"], "region": "FR"},
    {"number": 104, "account": "A3", "items": [LAMP, {**DESK, "cancelled": True}], "region": "CH"},
    {"number": 105, "account": "A1", "items": [DESK], "customer": GOLD, "coupons": ["EXPIRED"]},
    {"number": 106, "account": "A4", "items": [ATLAS], "customer": {"tax_exempt": True}},
    {"number": 107, "account": "A2", "items": None, "notes": [" call first ", ""], "region": "FR"},
    {"number": 108, "account": "A3", "items": [ATLAS], "customer": GOLD, "region": "CH"},
]
PAYMENTS = {101: "23.79", 103: "10", 106: 24.5}


class Billing(unittest.TestCase):
    def test_one_invoice(self):
        self.assertEqual(price_invoice(INVOICES[0])["total"], Decimal("23.79"))

    def test_quote(self):
        self.assertGreater(Account("FR").quote(INVOICES[1]), 0)

    def test_batch(self):
        self.assertEqual(len(settle_batch(INVOICES, PAYMENTS)), len(INVOICES))

    def test_report(self):
        for count, options in [(8, None), (8, {"_legacy_order": True}), (2, None)]:
            rows = settle_batch(INVOICES[:count], PAYMENTS)
            with tempfile.TemporaryDirectory() as folder:
                self.assertEqual(write_report(rows, folder, options), count)
