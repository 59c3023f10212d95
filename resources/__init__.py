"""Icons and sample documents."""
