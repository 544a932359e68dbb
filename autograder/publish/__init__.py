"""What is made from the reference for students: notebooks and bundles."""
