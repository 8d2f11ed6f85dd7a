"""Steps that read, filter, split and write data sets."""
