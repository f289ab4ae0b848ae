"""Write cafe.csv: half a year of a made-up cafe's order lines, whose menu changes."""

import random
from datetime import date, timedelta
from pathlib import Path

MENUS = (
    {"coffee": 0.8, "croissant": 0.6, "juice": 0.3, "toast": 0.4, "cake": 0.05},
    {"sandwich": 0.7, "soup": 0.5, "water": 0.6, "coffee": 0.2},
    {"tea": 0.7, "cake": 0.7, "scone": 0.4, "coffee": 0.1},
)


def menu_on(day: date, usual: dict[str, float]) -> dict[str, float]:
    menu = dict(usual)
    if day < date(2024, 3, 8):
        menu.pop("toast", None)
    if day >= date(2024, 5, 1):
        menu.pop("soup", None)
    if day >= date(2024, 4, 15) and "juice" in menu:
        menu["juice"] = 0.7
    if day.weekday() == 5:
        menu["waffle"] = 0.3
    return menu


if __name__ == "__main__":
    draw, lines = random.Random(0).random, ["order,date,product"]
    for order in range(182 * 30):
        day = date(2024, 1, 1) + timedelta(order // 30)
        menu = menu_on(day, MENUS[int(draw() * len(MENUS))])
        lines += [f"{order + 1},{day},{item}" for item, chance in menu.items() if draw() < chance]
    Path("cafe.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
