"""A 2D camera in plain pygame: it looks ahead, ignores small jumps, and stays in the level. Arrows run; space jumps."""

import pygame

from camrig import Compose, Confine, Director, Lens, OrbitCamera, Shot

pygame.init()
screen = pygame.display.set_mode((960, 540), pygame.RESIZABLE)
pygame.display.set_caption("camrig")
blocks = [pygame.Rect(0, 0, 60, 1)] + [pygame.Rect(x, 1, 2, 1 + x % 5) for x in range(6, 60, 7)]  # tiles, with y up
hero, rise = pygame.Vector3(3, 1, 0), 0.0

compose = Compose((0.5, 0.7), dead_zone=(0.1, 0.45), look_ahead=0.6)
shot = Shot(OrbitCamera(hero, pitch=0), compose, Confine(((0, 0, 0), (60, 20, 0)), softness=0.7))
director, clock = Director(shot, lens=Lens(ortho_height=10)), pygame.time.Clock()


def draw(view, color, x, y, width, height):
    corner, opposite = view.project((x, y + height, 0)), view.project((x + width, y, 0))
    pygame.draw.rect(screen, color, (corner.x, corner.y, opposite.x - corner.x + 1, opposite.y - corner.y + 1))


while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    dt, keys = min(clock.tick(60) / 1000, 0.1), pygame.key.get_pressed()
    rise = rise - 30 * dt if hero.y > 1 else 11.0 * keys[pygame.K_SPACE]
    hero.x = min(max(hero.x + (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]) * 8 * dt, 0.5), 59.5)
    hero.y = max(hero.y + rise * dt, 1)

    view = director.update(dt, viewport=screen.get_size())
    screen.fill("lightskyblue")
    for block in blocks:
        draw(view, "olivedrab" if block.y else "sienna", *block)
    draw(view, "crimson", hero.x - 0.35, hero.y, 0.7, 1)
    pygame.display.flip()
