"""Every reason why a block cannot become a helper that behaves exactly as it did."""
