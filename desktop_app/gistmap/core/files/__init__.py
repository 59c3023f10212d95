"""Writing files safely, decoding them, and finding those that gistmap keeps."""
