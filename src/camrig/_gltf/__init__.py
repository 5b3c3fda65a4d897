"""Reading glTF 2.0 and GLB: the container, accessors and the node tree."""
