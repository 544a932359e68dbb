"""A course on disk: its manifests, reference modules, mistakes and generated stubs."""
