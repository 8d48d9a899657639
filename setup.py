"""Builds the Cython search and places the two data folders; the rest is in pyproject.toml."""

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

DATA_PACKAGES = {"verse_lm": "lm", "verse_accent_dict": "accent_dict"}
EXTENSIONS = [
    Extension(
        f"composer.composing._{name}",
        [f"ext/{name}.pyx"],
        language="c++",
        extra_compile_args=["-O3", "-std=c++17", "-g0"],
    )
    for name in ("search", "ngrams", "copying")
]
DIRECTIVES = {"language_level": 3, "boundscheck": False, "wraparound": False, "cdivision": True}

setup(
    ext_modules=cythonize(EXTENSIONS, include_path=["ext"], compiler_directives=DIRECTIVES),
    packages=[*find_packages(include=["composer*"]), *DATA_PACKAGES],
    package_dir={"composer": "composer", **DATA_PACKAGES},
    package_data={"": ["*.pyi", "*.txt", "static/*"]} | dict.fromkeys(DATA_PACKAGES, ["**/*"]),
)
