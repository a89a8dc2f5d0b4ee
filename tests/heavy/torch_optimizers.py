"""Random optimizers, each written twice: as a problem's `optimizer` and with torch.optim."""
from functools import partial

import torch
from torch import optim
from torch.nn import utils
from torch.optim import lr_scheduler

MOMENTS = {"m": "exp_avg", "v": "exp_avg_sq"}
ADAM = ["beta1", "beta2", "epsilon"]

# name -> PyTorch's class, the settings that the rule reads, and our state names -> PyTorch's.
RULES = {
    "gd": (optim.SGD, [], {}),
    "momentum": (partial(optim.SGD, momentum=0.9), ["beta", "dampening"],
                 {"velocity": "momentum_buffer"}),
    "nesterov": (partial(optim.SGD, momentum=0.9, nesterov=True), ["beta"],
                 {"velocity": "momentum_buffer"}),
    "adagrad": (optim.Adagrad, ["epsilon"], {"accumulator": "sum"}),
    "rmsprop": (optim.RMSprop, ["rho", "epsilon"], {"accumulator": "square_avg"}),
    "adadelta": (optim.Adadelta, ["rho", "epsilon"],
                 {"accumulator": "square_avg", "update_accumulator": "acc_delta"}),
    "adam": (optim.Adam, ADAM, MOMENTS),
    "adamw": (optim.AdamW, ADAM, MOMENTS),
    "adamax": (optim.Adamax, ADAM, {"m": "exp_avg", "v": "exp_inf"}),
    "nadam": (optim.NAdam, ADAM, MOMENTS),
    "amsgrad": (partial(optim.Adam, amsgrad=True), ADAM, {**MOMENTS, "v_max": "max_exp_avg_sq"}),
}

CHOICES = {"beta": [0.5, 0.8], "dampening": [0.1, 0.5], "rho": [0.7, 0.95], "beta1": [0.6, 0.8],
           "beta2": [0.5, 0.99], "epsilon": [0.001, 0.1], "weight_decay": [0.02, 0.3],
           "maximize": [True], "clip_value": [0.05, 0.3], "clip_norm": [0.1, 1]}

# What multiplies the learning rate -> PyTorch's scheduler for it.
SCHEDULES = {
    "0.98^(t - 1)": partial(lr_scheduler.ExponentialLR, gamma=0.98),
    "0.5^floor((epoch - 1)/2)": partial(lr_scheduler.StepLR, step_size=2, gamma=0.5),
    "(1 + cos(pi*(t - 1)/400))/2": partial(lr_scheduler.CosineAnnealingLR, T_max=400),
}


def draw_optimizer(draw, name, parameters, resumed, steps):
    """The `optimizer` object. A setting is often left out, so that defaults are compared too."""
    _, settings, states = RULES[name]
    rate = draw.choice([0.01, 0.03, 0.1] if steps < 100 else [0.002, 0.01])
    rates = [rate, rate, f"{rate}*({draw.choice(list(SCHEDULES))})",
             {parameter: draw.number(rate / 2, rate) for parameter in parameters}]
    if not resumed:
        rates.append(draw.array(steps, low=rate / 2, high=rate))
    keys = {"name": name, "convention": "pytorch", "learning_rate": draw.choice(rates)}
    for key, values in CHOICES.items():
        general = key in ("weight_decay", "maximize", "clip_value", "clip_norm")
        if (general and draw.chance(0.2)) or (key in settings and draw.chance(0.5)):
            keys[key] = draw.choice(values)
    if states and (resumed or ("velocity" in states and draw.chance(0.3))):
        keys["state"] = {state: draw_state(draw, state, parameters) for state in states}
    return keys


def draw_state(draw, state, parameters):
    low = -0.5 if state in ("m", "velocity") else 0.01
    if draw.chance(0.3):
        return draw.number(low, 0.5)
    return {name: draw.array(*torch.tensor(value).shape, low=low, high=0.5)
            for name, value in parameters.items()}


def for_parameter(setting, name):
    return setting[name] if isinstance(setting, dict) else setting


class TorchOptimizer:
    """torch.optim, set up from an `optimizer` object of draw_optimizer."""

    def __init__(self, keys, parameters, steps_done, batches):
        self.keys, self.parameters, self.batches, self.steps = keys, parameters, batches, 0
        make, _, self.states = RULES[keys["name"]]
        rate, self.schedule = keys["learning_rate"], None
        if isinstance(rate, str):
            factor, formula = rate.split("*", 1)
            rate, self.schedule = float(factor), formula[1:-1]
        first = rate[0] if isinstance(rate, list) else rate
        self.optimizer = make([{"params": [value], "lr": for_parameter(first, name)}
                               for name, value in parameters.items()], **self.arguments())
        self.scheduler = self.schedule and SCHEDULES[self.schedule](self.optimizer)
        self.resume(steps_done)

    def arguments(self):
        keys = self.keys
        renamed = {"beta": "momentum", "epsilon": "eps", "dampening": "dampening",
                   "rho": "alpha" if keys["name"] == "rmsprop" else "rho",
                   "weight_decay": "weight_decay", "maximize": "maximize"}
        arguments = {theirs: keys[ours] for ours, theirs in renamed.items() if ours in keys}
        if "beta1" in keys or "beta2" in keys:
            arguments["betas"] = (keys.get("beta1", 0.9), keys.get("beta2", 0.999))
        return arguments

    def resume(self, steps_done):
        """Idle steps advance PyTorch's counters; the start and the given state are then put in."""
        start = {name: value.detach().clone() for name, value in self.parameters.items()}
        for _ in range(steps_done):
            self.step({name: torch.zeros_like(value) for name, value in start.items()})
        for name, value in self.parameters.items():
            value.data.copy_(start[name])
            for state, given in self.keys.get("state", {}).items():
                self.optimizer.state[value][self.states[state]] = (
                    torch.tensor(for_parameter(given, name)).expand_as(value).clone())

    def step(self, gradients):
        keys, tensors = self.keys, list(self.parameters.values())
        for name, value in self.parameters.items():
            value.grad = gradients[name].clone()
        if "clip_value" in keys:
            utils.clip_grad_value_(tensors, keys["clip_value"])
        if "clip_norm" in keys:
            # PyTorch adds 1e-6 to the norm and gradstep does not, so it is taken off here.
            norm = utils.get_total_norm([value.grad for value in tensors])
            utils.clip_grads_with_norm_(tensors, keys["clip_norm"], norm - 1e-6)
        if isinstance(keys["learning_rate"], list):
            for group in self.optimizer.param_groups:
                group["lr"] = keys["learning_rate"][self.steps]
        self.optimizer.step()
        self.steps += 1
        if self.scheduler and ("epoch" not in self.schedule or self.steps % self.batches == 0):
            self.scheduler.step()

    def state(self):
        """Ask -> value, for every state of every parameter."""
        return {f"{ours}({name})": self.optimizer.state[value][theirs]
                for ours, theirs in self.states.items() for name, value in self.parameters.items()}
