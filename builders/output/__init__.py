"""Writers of record files and build folders."""
