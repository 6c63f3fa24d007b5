"""The files that finance picks up."""

import csv
import json
from pathlib import Path

from billing.totals import region_totals


def write_report(rows, folder, options=None):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    summary = {"invoices": len(rows), "regions": region_totals(rows, options)}
    (folder / "summary.json").write_text(json.dumps(summary, indent=2, default=str) + "\n")
    with open(folder / "invoices.csv", "w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["number", "region", "total", "status"])
        for row in rows:
            writer.writerow([row["number"], row["region"], f"{row['total']:.2f}", row["status"]])
    return summary["invoices"]
