"""Builds the Cython search and places the two data folders; the rest is in pyproject.toml."""

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

DATA_PACKAGES = {"verse_lm": "lm", "verse_accent_dict": "accent_dict"}

setup(
    packages=[*find_packages(include=["composer*"]), *DATA_PACKAGES],
    package_dir={"composer": "composer", **DATA_PACKAGES},
    package_data={"": ["*.pyi", "*.txt", "static/*"]} | dict.fromkeys(DATA_PACKAGES, ["**/*"]),
)
