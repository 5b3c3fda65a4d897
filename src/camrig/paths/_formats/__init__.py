"""One module a format. Each has `read(source)`, `write(path, target)`, and the facts in `common.Format`."""
