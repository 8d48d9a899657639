"""Builds the Cython search and places the folders beside the package; see also pyproject.toml."""

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

DATA_PACKAGES = {"verse_lm": "lm", "verse_accent_dict": "accent_dict"}
EXTENSIONS = [
    Extension(
        f"verse_ext.{name}",
        [f"ext/{name}.pyx"],
        language="c++",
        extra_compile_args=["-O3", "-std=c++17", "-g0"],
    )
    for name in ("search", "bulk", "copying")
]
DIRECTIVES = {"language_level": 3, "boundscheck": False, "wraparound": False, "cdivision": True}

setup(
    ext_modules=cythonize(EXTENSIONS, include_path=["ext"], compiler_directives=DIRECTIVES),
    packages=[*find_packages(include=["composer*"]), "verse_ext", *DATA_PACKAGES],
    package_dir={"composer": "composer", "verse_ext": "ext", **DATA_PACKAGES},
    package_data={"composer.web": ["static/*"]} | dict.fromkeys(DATA_PACKAGES, ["**/*"]),
    include_package_data=False,
)
