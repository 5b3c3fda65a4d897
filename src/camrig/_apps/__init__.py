"""The programs behind `camrig play` and `camrig film`."""
