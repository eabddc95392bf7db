"""Builds workbook_templates/world from Natural Earth and the tables in this folder.

    pip install pyshp scikit-image "shapely>=2.1"
    python -m tools.world NATURAL_EARTH_FOLDER

docs/developers/world.md describes the tables.
"""
