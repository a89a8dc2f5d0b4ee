"""Seeded random numbers that a problem file and PyTorch read alike."""
import random


class Draw(random.Random):
    def number(self, low=-1.0, high=1.0):
        """Five decimals: enough that a drawn sum does not land on a kink."""
        return round(self.uniform(low, high), 5)

    def array(self, *shape, low=-1.0, high=1.0):
        if not shape:
            return self.number(low, high)
        return [self.array(*shape[1:], low=low, high=high) for _ in range(shape[0])]

    def one_hot(self, size):
        hot = self.randrange(size)
        return [int(index == hot) for index in range(size)]

    def chance(self, probability):
        return self.random() < probability


def nth(choices, index):
    """Cycles through the choices, so that each is met whatever the seed."""
    return list(choices)[index % len(choices)]
