"""The poets that ship with the product: what cannot be counted from their verse."""

from typing import NamedTuple


class Portrait(NamedTuple):
    author: str  # as the corpus has it
    name: str
    steps: bool = False
    near_rhymes: bool = False


SHIPPED_POETS = {
    "pushkin": Portrait("Пушкин", "Александр Пушкин"),
    "esenin": Portrait("Есенин", "Сергей Есенин"),
    "mayakovskij": Portrait("Маяковский", "Владимир Маяковский", steps=True, near_rhymes=True),
    "blok": Portrait("Блок", "Александр Блок"),
    "tyutchev": Portrait("Тютчев", "Фёдор Тютчев"),
    "lermontov": Portrait("Лермонтов", "Михаил Лермонтов"),
    "nekrasov": Portrait("Некрасов", "Николай Некрасов"),
    "fet": Portrait("Фет", "Афанасий Фет"),
    "bunin": Portrait("Бунин", "Иван Бунин"),
    "gumilev": Portrait("Гумилёв", "Николай Гумилёв"),
    "tsvetaeva": Portrait("Цветаева", "Марина Цветаева"),
    "mandelstam": Portrait("Мандельштам", "Осип Мандельштам"),
    "krylov": Portrait("Крылов", "Иван Крылов"),
}
