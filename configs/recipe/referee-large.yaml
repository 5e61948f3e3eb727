# @package _global_
init: large
heads: {first_layer: 5, layers: 10, adapter_width: 96, width: 192}
thresholds: {referee: 0.04}
optimizer: {head_lr: 7.0e-4}
