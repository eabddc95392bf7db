"""The political map, drawn with numpy and Pillow."""
