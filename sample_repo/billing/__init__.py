"""Invoice pricing, settlement and reports."""
