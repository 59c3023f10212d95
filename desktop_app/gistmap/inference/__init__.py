"""Model cards, ONNX sessions and the choice of device. Private to gistmap."""
