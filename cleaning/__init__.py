"""Steps that take ungrounded sentences out of summaries, or put them in."""
