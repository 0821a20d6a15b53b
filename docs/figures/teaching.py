"""Films docs/images/teaching.webp. Run it as `python -m docs.figures.teaching`."""

import numpy as np

from docs.figures.filming import filming


def main() -> None:
    with filming("teaching", "skull") as film:
        window = film.window.point((420, 120)).send("click", 5)
        film.rolling = True
        film.travel(window.pixel_of("WingMiddle.L")).frame(3).tap(times=2).frame(4)
        window.drag(window.swings((0, -120), 0.8, 3.5)).frame(14)
        window.key("m").frame(20)
        film.travel(np.array([200, 150])).key("ctrl+a")
        window.drag(window.swings((0, 16), 0.8, 3)).key("Escape").frame(36)


if __name__ == "__main__":
    main()
