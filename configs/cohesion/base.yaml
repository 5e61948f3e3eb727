# @package _global_
# The cohesion paper's Base model: of the four tasks, verbal predicate-argument structures alone.
nominal_predicates: false
loss_weights: {bridging: 0, coreference: 0}
