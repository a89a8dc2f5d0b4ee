"""Random architectures, with what torch.nn makes of them, and random convolutions in numbers."""
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode


class Network:
    """Layers as a problem file has them, beside the counts that PyTorch's modules show."""

    def __init__(self, shape):
        self.input, self.x = shape, torch.zeros(2, *shape)
        self.layers, self.answers = [], {}
        self.totals = {"parameter_count": 0, "multiplications": 0, "activation_count": 0}

    def add(self, layer, module, run=None):
        with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
            self.x = (run or module)(self.x)
        self.layers.append(layer)
        counts = {"parameter_count": sum(each.numel() for each in module.parameters()),
                  "multiplications": counter.get_total_flops() // 4,  # 2 samples, 2 FLOPs each
                  "activation_count": self.x[0].numel()}
        for name, count in counts.items():
            self.totals[name] += count
        counts["shape"] = list(self.x.shape[1:])
        if isinstance(module, (nn.Linear, nn.Conv1d, nn.Conv2d)):
            fan_in, fan_out = nn.init._calculate_fan_in_and_fan_out(module.weight)
            counts.update(weight_shape=list(module.weight.shape), he_variance=2 / fan_in,
                          xavier_variance=2 / (fan_in + fan_out))
        for name, count in counts.items():
            self.answers[f"{name}({len(self.layers)})"] = count

    def case(self):
        answers = {**self.answers, **{f"{name}()": total for name, total in self.totals.items()}}
        return {"architecture": {"input": self.input, "convention": "pytorch",
                                 "layers": self.layers}}, answers


def window_options(draw, rank, is_transposed):
    options = {"stride": [draw.randint(1, 3) for _ in range(rank)],
               "padding": [draw.randint(0, 1) for _ in range(rank)],
               "dilation": [draw.randint(1, 2) for _ in range(rank)]}
    if is_transposed:
        options["output_padding"] = [draw.randrange(stride) for stride in options["stride"]]
    return options


def add_convolution(draw, network):
    channels, *sides = network.x.shape[1:]
    is_transposed = min(sides) < 8 or (max(sides) < 30 and draw.chance(0.3))
    groups = draw.choice([each for each in range(1, channels + 1) if channels % each == 0])
    filters, kernel = groups * draw.randint(1, 3), [draw.randint(3, 4) for _ in sides]
    options = {**window_options(draw, len(sides), is_transposed), "groups": groups,
               "bias": draw.chance(0.7)}
    if not is_transposed and draw.chance(0.2):
        options.update(stride=1, padding="same")
    kind = f"Conv{'Transpose' if is_transposed else ''}{len(sides)}d"
    network.add({"conv_transpose" if is_transposed else "conv": filters, "kernel": kernel,
                 **options}, getattr(nn, kind)(channels, filters, kernel, **options))


def add_dense(draw, network):
    units, bias = draw.randint(1, 9), draw.chance(0.7)
    network.add({"dense": units, "bias": bias}, nn.Linear(network.x.shape[-1], units, bias))


def convolutional(draw):
    rank = draw.randint(1, 2)
    network = Network([draw.choice([1, 2, 4]), *(draw.randint(12, 24) for _ in range(rank))])
    for _ in range(draw.randint(1, 3)):
        add_convolution(draw, network)
        if draw.chance(0.4):
            network.add("batchnorm", getattr(nn, f"BatchNorm{rank}d")(network.x.shape[1]))
        if draw.chance(0.4) and min(network.x.shape[2:]) > 1:
            network.add({"maxpool": 2}, getattr(nn, f"MaxPool{rank}d")(2))
    network.add("flatten", nn.Flatten())
    add_dense(draw, network)
    return network.case()


def add_sequence_layer(draw, network):
    size, bias = network.x.shape[-1], draw.chance(0.7)
    heads = draw.choice([each for each in range(1, size + 1) if size % each == 0])
    kind = draw.choice(["rnn", "gru", "lstm", "attention", "transformer", "layernorm"])
    if kind == "layernorm":
        network.add(kind, nn.LayerNorm(size))
    elif kind == "attention":
        module = nn.MultiheadAttention(size, heads, bias=bias, batch_first=True)
        network.add({kind: heads, "bias": bias}, module, lambda x: module(x, x, x)[0])
    elif kind == "transformer":
        width = draw.randint(2, 20)
        network.add({kind: heads, "feed_forward": width, "bias": bias},
                    nn.TransformerEncoderLayer(size, heads, width, bias=bias, batch_first=True))
    else:
        units, options = draw.randint(2, 8), {"bias": bias, "bidirectional": draw.chance(0.5)}
        module = getattr(nn, kind.upper())(size, units, batch_first=True, **options)
        network.add({kind: units, **options}, module, lambda x: module(x)[0])


def sequential(draw):
    network = Network([draw.randint(2, 9)])
    size, words = draw.randint(2, 12), draw.randint(10, 99)
    table = nn.Embedding(words, size)
    network.add({"embedding": size, "vocabulary": words}, table, lambda x: table(x.long()))
    for _ in range(draw.randint(1, 4)):
        add_sequence_layer(draw, network)
    add_dense(draw, network)
    return network.case()


def windows(draw):
    """A transposed, dilated or grouped convolution, forward and backward."""
    is_transposed, groups = draw.chance(0.5), draw.randint(1, 2)
    depth, filters = draw.randint(1, 2), draw.randint(1, 2)
    options = {**window_options(draw, 2, is_transposed), "groups": groups}
    side = 3 if is_transposed else 6
    values = {"x": draw.array(groups * depth, side, side + 1),
              "K": draw.array(groups * filters, depth, 2, 3), "c": draw.array(groups * filters)}
    x, kernel, bias = (torch.tensor(value, requires_grad=True) for value in values.values())
    if is_transposed:  # PyTorch keeps these kernels with the input channel first.
        turned = kernel.unflatten(0, (groups, filters)).transpose(1, 2).flatten(0, 1)
        y = F.conv_transpose2d(x, turned, bias, **options)
    else:
        y = F.conv2d(x, kernel, bias, **options)
    y.square().sum().backward()
    written = ", ".join(f"{name}={value}" for name, value in options.items())
    return ({"equations": [f"Y = conv{'_transpose' * is_transposed}(x, K, bias=c, {written})"],
             "parameters": values, "loss": "sum(Y^2)"},
            {"Y": y.tolist(), "grad(x)": x.grad.tolist(), "grad(K)": kernel.grad.tolist(),
             "grad(c)": bias.grad.tolist()})


# What draws a problem with its answers, and how many problems.
FAMILIES = [(convolutional, 60), (sequential, 60), (windows, 30)]
