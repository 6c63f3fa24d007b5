"""Facts per file, name resolution, and the import and call graphs."""
