# @package _global_
# CorefCAModel: coreference first, its probabilities fed to the other tasks, with scheduled sampling.
heads: {coreference_first: true}
