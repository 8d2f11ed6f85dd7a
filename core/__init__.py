"""What every other part shares: the record, text and table helpers, models and the result cache."""
