"""The structure of a packed value, and the memory that it would take when unpacked."""
